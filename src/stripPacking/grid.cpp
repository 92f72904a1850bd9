#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

/// The largest cell that measures every part exactly. If that would need too many cells, a larger
/// one, to which parts are rounded up.
Length choose_cell(const Job& job) {
  Length common = 0, end_to_end = 0;
  for (const Part& part : job.parts) {
    common = std::gcd(common, std::gcd(part.width + job.kerf, part.height + job.kerf));
    end_to_end += std::max(part.width, part.height) + job.kerf;
  }
  return std::max(common, end_to_end / (no_ceiling / 2) + 1);
}

}  // namespace

Grid::Grid(const Job& job) : cell(choose_cell(job)) {
  const auto cells = [&](Length length) {
    return static_cast<int32_t>((length + job.kerf + cell - 1) / cell);
  };
  width = std::clamp<Length>((job.width + job.kerf) / cell, 1, no_ceiling);

  int32_t tallest = 0;
  for (size_t index = 0; index < job.parts.size(); ++index) {
    const Part& part = job.parts[index];
    int32_t lowest = no_ceiling;
    const auto add = [&](Length across, Length along, bool turned) {
      if (across > job.width) return;
      // A part that rounds to more than the strip fits all the same, with a row to itself.
      shapes.push_back({std::min(cells(across), width), cells(along), index, turned});
      lowest = std::min(lowest, cells(along));
    };
    add(part.width, part.height, false);
    if (job.rotate && part.width != part.height) add(part.height, part.width, true);
    tallest = std::max(tallest, lowest);
    area += 1.0 * shapes.back().width * shapes.back().height;
  }
  lower_bound = std::max<double>(tallest, std::ceil(area / width));
  std::stable_sort(shapes.begin(), shapes.end(),
                   [](const Shape& a, const Shape& b) { return a.width < b.width; });
}

Layout Grid::to_layout(const Job& job, const std::vector<clkit::int2>& corners) const {
  Layout layout;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (corners[i].x < 0) continue;
    const Part& part = job.parts[shapes[i].part];
    layout.push_back({shapes[i].part, corners[i].x * cell, corners[i].y * cell, part.width, part.height});
    if (shapes[i].turned) std::swap(layout.back().width, layout.back().height);
  }
  std::sort(layout.begin(), layout.end(),
            [](const Placement& a, const Placement& b) { return a.part < b.part; });
  return layout;
}
