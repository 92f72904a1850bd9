#include <clkit/array/grid.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// Kernels count jobs in 31 bits, and so can a 32-bit device its work-items.
constexpr size_t most_work_items = size_t{1} << 30;

Place scaled(Place step, size_t factor) {
  for (size_t& offset : step) offset *= factor;
  return step;
}

void cut(const Grid& grid, std::vector<Grid>& parts) {
  if (grid.is_one_launch()) return parts.push_back(grid);

  const bool too_many_axes = grid.axes.size() > most_axes;
  const auto [shortest, longest] = std::minmax_element(
      grid.axes.begin(), grid.axes.end(), [](const Axis& a, const Axis& b) { return a.length < b.length; });
  const auto axis = too_many_axes ? shortest : longest;
  const size_t run = too_many_axes ? 1 : divide_up(axis->length, 2);
  for (size_t first = 0; first < axis->length; first += run) {
    Grid part = grid;
    for (size_t slot = 0; slot < part.start.size(); ++slot) part.start[slot] += first * axis->step[slot];
    const auto own = part.axes.begin() + (axis - grid.axes.begin());
    own->length = std::min(run, axis->length - first);
    if (own->length == 1) part.axes.erase(own);
    cut(part, parts);
  }
}

}  // namespace

Axis Axis::in_runs(size_t run, Slot slot) const {
  Axis runs{divide_up(length, run), scaled(step, run)};
  runs.step[slot] = run;
  return runs;
}

std::vector<Axis> simplified(std::vector<Axis> axes, size_t lead_slot) {
  // A step of 0 says nothing of where the axis belongs, and goes last.
  std::stable_sort(axes.begin(), axes.end(), [&](const Axis& a, const Axis& b) {
    return a.step[lead_slot] - 1 < b.step[lead_slot] - 1;
  });
  std::vector<Axis> joined;
  for (const Axis& axis : axes) {
    if (axis.length == 1) continue;
    if (!joined.empty() && axis.step == scaled(joined.back().step, joined.back().length)) {
      joined.back().length *= axis.length;
    } else {
      joined.push_back(axis);
    }
  }
  return joined;
}

size_t Grid::jobs() const {
  size_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

bool Grid::is_one_launch() const { return axes.size() <= most_axes && jobs() <= most_work_items / team; }

std::vector<Grid> Grid::launches() const {
  std::vector<Grid> parts;
  cut(*this, parts);
  return parts;
}

std::vector<uint32_t> Grid::for_kernel(size_t arrays, bool narrow_places) const {
  const size_t place_words = (first_array_slot + arrays) * (narrow_places ? 1 : 2);
  std::vector<uint32_t> words(round_up(10 + 3 * place_words + most_axes * (4 + place_words), 2));
  uint32_t* next = words.data();
  const auto add_word = [&](uint32_t number) { *next++ = number; };
  const auto add_long = [&](uint64_t number) { add_word(number), add_word(number >> 32); };
  const auto add = [&](const Place& place) {
    for (size_t slot = 0; slot < first_array_slot + arrays; ++slot)
      narrow_places ? add_word(place[slot]) : add_long(place[slot]);
  };
  add_long(column.length), add_long(row.length);
  for (const size_t number : {axes.size(), jobs(), span, team, jobs_each, size_t{streams}}) add_word(number);
  for (const Place& place : {start, column.step, row.step}) add(place);
  for (const Axis& axis : axes) {
    // Division by a multiplication and a shift (Granlund and Montgomery, 1994), for numbers below 2^31.
    uint32_t shift = 0;
    while ((uint64_t{1} << shift) < axis.length) ++shift;
    const uint64_t multiplier = (((uint64_t{1} << shift) - axis.length) << 32) / axis.length + 1;
    add_long(multiplier << 32 | axis.length), add_long(shift);
    add(axis.step);
  }
  return words;
}

}  // namespace clkit::detail
