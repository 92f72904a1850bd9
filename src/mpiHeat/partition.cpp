#include "partition.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <cmath>

Partition::Partition(const Grid& grid, int ranks) : grid_(grid) {
  // Of equal cuts the first wins, which has the fewest across x: those faces are scattered in memory.
  double least_surface = INFINITY;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; x * y <= ranks; ++y) {
      const int z = ranks / (x * y);
      if (x * y * z != ranks || x > grid.size[0] || y > grid.size[1] || z > grid.size[2]) continue;
      const double surface = 1.0 * x * grid.size[1] * grid.size[2] + 1.0 * y * grid.size[0] * grid.size[2] +
                             1.0 * z * grid.size[0] * grid.size[1];
      if (surface < least_surface) blocks_ = {x, y, z};
      least_surface = std::fmin(least_surface, surface);
    }
  }
  if (blocks_[0] == 0)
    throw clkit::InputError(
        clkit::concat("the grid is too small to cut into ", ranks, " blocks; use fewer ranks"));
}

Triple Partition::place_of(int rank) const {
  return {rank % blocks_[0], rank / blocks_[0] % blocks_[1], rank / blocks_[0] / blocks_[1]};
}

Block Partition::block(int rank) const {
  const Triple place = place_of(rank);
  Block block{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto start_of = [&](int64_t index) -> int { return index * grid_.size[axis] / blocks_[axis]; };
    block.start[axis] = start_of(place[axis]);
    block.size[axis] = start_of(place[axis] + 1) - block.start[axis];
  }
  return block;
}

int Partition::neighbour(int rank, int axis, int direction) const {
  Triple place = place_of(rank);
  const int index = place[axis] + direction;
  if (!grid_.periodic && (index < 0 || index == blocks_[axis])) return no_neighbour;
  place[axis] = (index + blocks_[axis]) % blocks_[axis];
  return flat_index(place, blocks_);
}
