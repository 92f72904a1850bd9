#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace {

struct Tap {
  ptrdiff_t position;
  double weight;
};

double tent(double distance) { return std::max(1 - std::fabs(distance), 0.0); }

double keys_cubic(double distance) {
  const double d = std::fabs(distance);
  return d < 1 ? (d - 1) * (1.5 * d * d - d - 1) : d < 2 ? -0.5 * (d - 1) * (d - 2) * (d - 2) : 0;
}

/// The source pixels that one pixel of the result takes along one axis.
std::vector<Tap> taps_for(Method method, size_t index, float ratio) {
  const float position =
      (index + 0.5f) * ratio;  // a float, so that ties for the nearest fall as on the device
  if (method == Method::nearest) return {{static_cast<ptrdiff_t>(position), 1}};

  const double centre = position - 0.5, widening = std::max(ratio, 1.0f);
  const double reach = method == Method::linear ? 1 : 2 * widening;
  std::vector<Tap> taps;
  double total = 0;
  for (ptrdiff_t source = std::ceil(centre - reach); source < centre + reach; ++source) {
    taps.push_back({source, method == Method::linear ? tent(source - centre)
                                                     : keys_cubic((source - centre) / widening)});
    total += taps.back().weight;
  }
  for (Tap& tap : taps) tap.weight /= total;
  return taps;
}

}  // namespace

std::vector<double> scale_on_host(const clkit::Picture& picture, Method method, size_t width,
                                  clkit::float2 ratio, const std::vector<size_t>& rows) {
  std::vector<std::vector<Tap>> across(width);
  for (size_t x = 0; x < width; ++x) across[x] = taps_for(method, x, ratio.x);

  std::vector<double> values;
  for (const size_t y : rows) {
    const std::vector<Tap> down = taps_for(method, y, ratio.y);
    for (size_t value = 0; value < 4 * width; ++value) {
      double sum = 0;
      for (const Tap& row : down) {
        for (const Tap& column : across[value / 4])
          sum += row.weight * column.weight * picture.at(column.position, row.position, value % 4);
      }
      values.push_back(std::clamp(sum, 0.0, 255.0));
    }
  }
  return values;
}

std::vector<clkit::uchar4> make_colour_table() {
  std::vector<clkit::uchar4> table(table_side * table_side * table_side);
  for (size_t entry = 0; entry < table.size(); ++entry) {
    const auto axis = [&](size_t stride) { return (entry / stride % table_side) / (table_side - 1.0); };
    const double red = axis(1), green = axis(table_side), blue = axis(table_side * table_side);
    const double luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    const auto film = [&](double value, double warmth) -> uint8_t {
      const double tinted = std::clamp(0.6 * value + 0.4 * luma + warmth * (luma - 0.45), 0.0, 1.0);
      return std::lround(255 * (tinted + 0.4 * tinted * (1 - tinted) * (2 * tinted - 1)));
    };
    table[entry] = {film(red, 0.3), film(green, -0.1), film(blue, -0.3), 255};
  }
  return table;
}

std::vector<double> grade_on_host(const std::vector<uint8_t>& values,
                                  const std::vector<clkit::uchar4>& table) {
  std::vector<double> graded(values.size());
  for (size_t pixel = 0; pixel < values.size(); pixel += 4) {
    for (size_t corner = 0; corner < 8; ++corner) {
      size_t entry = 0;
      double weight = 1;
      for (int axis = 2; axis >= 0; --axis) {
        const double position = values[pixel + axis] * (table_side - 1) / 255.0;
        const size_t index = std::min<size_t>(position, table_side - 2) + (corner >> axis & 1);
        entry = entry * table_side + index;
        weight *= tent(position - index);
      }
      graded[pixel] += weight * table[entry].x;
      graded[pixel + 1] += weight * table[entry].y;
      graded[pixel + 2] += weight * table[entry].z;
    }
    graded[pixel + 3] = values[pixel + 3];
  }
  return graded;
}
