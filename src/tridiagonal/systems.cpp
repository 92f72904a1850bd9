#include "systems.hpp"

#include <cmath>

namespace {

size_t interleaved_position(size_t system, size_t row, size_t length, size_t width) {
  return (system / width * length + row) * width + system % width;
}

}  // namespace

Systems random_systems(size_t count, size_t length, clkit::Random& random) {
  const size_t size = clkit::element_count({count, length});
  Systems systems{count,
                  length,
                  random.uniform<float>(size),
                  random.uniform<float>(size, 1, 2),
                  random.uniform<float>(size),
                  random.uniform<float>(size)};
  for (size_t first = 0; first < size; first += length) systems.a[first] = systems.c[first + length - 1] = 0;
  for (size_t i = 0; i < size; ++i) systems.b[i] += std::fabs(systems.a[i]) + std::fabs(systems.c[i]);
  return systems;
}

void solve_on_host(const Systems& systems, std::vector<double>& x) {
  std::vector<double> pivots(systems.length);
  for (size_t first = 0; first < systems.size(); first += systems.length) {
    pivots[0] = systems.b[first];
    x[first] = systems.d[first];
    for (size_t row = 1, i = first + 1; row < systems.length; ++row, ++i) {
      const double factor = systems.a[i] / pivots[row - 1];
      pivots[row] = systems.b[i] - factor * systems.c[i - 1];
      x[i] = systems.d[i] - factor * x[i - 1];
    }
    double below = 0;
    for (size_t row = systems.length; row-- > 0;) {
      below = x[first + row] = (x[first + row] - systems.c[first + row] * below) / pivots[row];
    }
  }
}

std::vector<float> interleave(const std::vector<float>& values, size_t length, size_t width, float padding) {
  const size_t count = values.size() / length;
  std::vector<float> result(clkit::element_count({clkit::round_up(count, width), length}), padding);
  for (size_t system = 0; system < count; ++system) {
    for (size_t row = 0; row < length; ++row) {
      result[interleaved_position(system, row, length, width)] = values[system * length + row];
    }
  }
  return result;
}

std::vector<float> deinterleave(const std::vector<float>& values, size_t count, size_t length, size_t width) {
  std::vector<float> result(count * length);
  for (size_t system = 0; system < count; ++system) {
    for (size_t row = 0; row < length; ++row) {
      result[system * length + row] = values[interleaved_position(system, row, length, width)];
    }
  }
  return result;
}
