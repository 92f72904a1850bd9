// How the grid is shared among the ranks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// A value for each axis: x, which is contiguous in memory, then y and z.
using Triple = std::array<int, 3>;

constexpr size_t longest_axis = 1 << 20;

struct Grid {
  Triple size;
  bool periodic;  // each side meets the opposite one; otherwise all outside is held at 0
};

/// One rank's box of cells.
struct Block {
  Triple start, size;

  uint64_t cell_count() const { return uint64_t{1} * size[0] * size[1] * size[2]; }

  /// Calls visit(cell, index) in C order, with each cell's place in the whole grid.
  template <class Visitor>
  void for_each_cell(Visitor visit) const {
    size_t index = 0;
    for (int z = start[2]; z < start[2] + size[2]; ++z) {
      for (int y = start[1]; y < start[1] + size[1]; ++y) {
        for (int x = start[0]; x < start[0] + size[0]; ++x) visit(Triple{x, y, z}, index++);
      }
    }
  }
};

/// A cell's place in C order.
inline uint64_t flat_index(const Triple& cell, const Triple& size) {
  return (uint64_t{1} * cell[2] * size[1] + cell[1]) * size[0] + cell[0];
}

class Partition {
 public:
  static constexpr int no_neighbour = -1;

  /// Cuts the grid into a block for each rank, with as little surface between them as possible.
  Partition(const Grid& grid, int ranks);

  const Grid& grid() const { return grid_; }
  /// The number of blocks along each axis.
  const Triple& blocks() const { return blocks_; }
  Block block(int rank) const;
  /// The rank whose block is one step away along this axis; `direction` is -1 or 1.
  int neighbour(int rank, int axis, int direction) const;

 private:
  Triple place_of(int rank) const;

  Grid grid_;
  Triple blocks_{};
};
