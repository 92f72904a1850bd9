#pragma once

#include <clkit/base/shape.hpp>

#include <cstdint>

/// A cube of cells inside a border of zeros. As in wave.cl.
struct Grid {
  static constexpr int radius = 4;
  static constexpr int alignment = 16;  // of each row's first cell, for the widest vector
  static constexpr size_t max_side = 4096;

  /// The zeros after one row are also those before the next.
  explicit Grid(int side)
      : side(side),
        row(clkit::round_up(side + radius, alignment)),
        plane(row * (side + 2 * radius)),
        origin(radius * (plane + row)) {}

  size_t size() const {
    return clkit::element_count({static_cast<size_t>(plane), static_cast<size_t>(side + 2 * radius)});
  }
  size_t index(size_t x, size_t y, size_t z) const { return origin + z * plane + y * row + x; }

  /// Calls value(x, y, z) for each cell.
  template <class Function>
  std::vector<float> field(Function value) const {
    std::vector<float> values(size());
    for (int z = 0; z < side; ++z) {
      for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) values[index(x, y, z)] = value(x, y, z);
      }
    }
    return values;
  }

  int32_t side, row, plane, origin;
};
