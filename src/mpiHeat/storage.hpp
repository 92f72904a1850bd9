#pragma once

#include "partition.hpp"

/// Where a block's cells are in a buffer. Ghost cells surround them, and every row starts on a
/// cache line. The same in heat.cl.
struct Storage {
  /// Throws InputError if the block has too many cells to index with an int.
  explicit Storage(const Triple& block_size);

  size_t length() const { return size_t{1} * plane * (size[2] + 2) + alignment; }
  /// From -1, a ghost, to `size`, another.
  int index(int x, int y, int z) const { return first + x + y * row + z * plane; }

  static constexpr int alignment = 16;

  Triple size;
  int32_t first, row, plane;
};
