// The field on the host: where it starts from, and where it goes.
#pragma once

#include "partition.hpp"

#include <string>
#include <vector>

/// The temperatures at the start, which any rank can look up anywhere.
class InitialField {
 public:
  /// A hot box in a field of noise.
  InitialField(const Grid& grid, uint64_t seed) : grid_(grid), seed_(seed) {}
  /// A 3-D .npy file, whose last axis is x.
  InitialField(const std::string& path, bool periodic);

  const Grid& grid() const { return grid_; }
  /// Moves a cell that is past a periodic side into the grid. Returns false if it stays outside.
  bool wrap(Triple& cell) const;
  float at(Triple cell) const;

 private:
  Grid grid_;
  uint64_t seed_ = 0;
  std::vector<float> values_;
};

// Every rank calls these together, with the values of its own block.

/// The same for the same field, however it is cut.
uint64_t checksum(const Partition& partition, const std::vector<float>& values);
/// Rank 0 gathers the blocks and writes a .npy file.
void save_field(const std::string& path, const Partition& partition, const std::vector<float>& values);
