#include "field.hpp"

#include "cluster.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/npy.hpp>
#include <clkit/sample/random.hpp>

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstring>

using clkit::concat;

namespace {

constexpr float hottest = 1e37f;  // six such neighbours still add up to a float
constexpr int gather_tag = 6;     // the halo's are lower

}  // namespace

InitialField::InitialField(const std::string& path, bool periodic) : grid_{{}, periodic} {
  const clkit::NpyFile file(path, /*table_axes*/ 3);
  const clkit::Shape& shape = file.shape();
  if (shape.size() != 3 || file.size() == 0 || *std::max_element(shape.begin(), shape.end()) > longest_axis) {
    throw clkit::InputError(concat(path, ": its shape is ", clkit::describe(shape),
                                   ", but a field has three axes of 1 to ", longest_axis, " cells"));
  }
  std::copy(shape.rbegin(), shape.rend(), grid_.size.begin());
  values_ = file.read<float>();
  Block{{}, grid_.size}.for_each_cell([&](const Triple& cell, size_t index) {
    if (std::fabs(values_[index]) <= hottest) return;
    throw clkit::InputError(concat(path, ": the temperature at [", cell[2], ", ", cell[1], ", ", cell[0],
                                   "] is ", values_[index]));
  });
}

bool InitialField::wrap(Triple& cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] >= 0 && cell[axis] < grid_.size[axis]) continue;
    if (!grid_.periodic) return false;
    cell[axis] = (cell[axis] + grid_.size[axis]) % grid_.size[axis];
  }
  return true;
}

float InitialField::at(Triple cell) const {
  if (!wrap(cell)) return 0;
  const uint64_t index = flat_index(cell, grid_.size);
  if (!values_.empty()) return values_[index];

  bool in_box = true;
  for (int axis = 0; axis < 3; ++axis)
    in_box &= 5 * cell[axis] >= grid_.size[axis] && 5 * cell[axis] < 3 * grid_.size[axis];
  return clkit::Random((seed_ << 40) + index).real(0, 20) + (in_box ? 80 : 0);
}

uint64_t checksum(const Partition& partition, const std::vector<float>& values) {
  uint64_t sum = 0;
  partition.block(cluster::rank()).for_each_cell([&](const Triple& cell, size_t index) {
    uint32_t bits = 0;
    std::memcpy(&bits, &values[index], sizeof bits);
    sum += (2 * flat_index(cell, partition.grid().size) + 1) * bits;
  });
  return cluster::sum(sum);
}

void save_field(const std::string& path, const Partition& partition, const std::vector<float>& values) {
  if (cluster::rank() != 0) {
    MPI_Send(values.data(), values.size(), MPI_FLOAT, 0, gather_tag, MPI_COMM_WORLD);
    return;
  }

  const Triple& size = partition.grid().size;
  const clkit::Shape shape(size.rbegin(), size.rend());
  std::vector<float> field(clkit::element_count(shape)), part = values;
  for (int rank = 0; rank < cluster::size(); ++rank) {
    const Block block = partition.block(rank);
    part.resize(block.cell_count());
    if (rank != 0)
      MPI_Recv(part.data(), part.size(), MPI_FLOAT, rank, gather_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    block.for_each_cell(
        [&](const Triple& cell, size_t index) { field[flat_index(cell, size)] = part[index]; });
  }
  clkit::save_npy(path, shape, field);
}
