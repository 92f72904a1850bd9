#include "solver.hpp"

#include "cluster.hpp"

#include <clkit/base/shape.hpp>

#include <algorithm>

namespace {

/// A work-item's share of the block, and the shape of a group.
struct Tiling {
  size_t lanes, planes;
  size_t group_x, group_y;
  bool whole_rows;
};

Tiling tiling_for(const clkit::Device& device) {
  if (device.traits().target == clkit::Target::cpu) return {16, 1, 1, 8, true};
  const size_t group = device.traits().group_size, across = std::min<size_t>(group, 32);
  return {4, 8, across, group / across, false};
}

}  // namespace

Solver::Solver(const clkit::Device& device, const Partition& partition, const InitialField& initial,
               float rate)
    : queue_(device),
      storage_(partition.block(cluster::rank()).size),
      rate_(rate),
      now_(device, storage_.length()),
      next_(device, storage_.length()),
      halo_(device, partition, storage_),
      program_(device, "heat.cl",
               {{"LANES", tiling_for(device).lanes}, {"PLANES", tiling_for(device).planes}}) {
  const Triple start = partition.block(cluster::rank()).start, &size = storage_.size;
  std::vector<float> cells(storage_.length());
  Block{{-1, -1, -1}, {size[0] + 2, size[1] + 2, size[2] + 2}}.for_each_cell([&](const Triple& cell, size_t) {
    cells[storage_.index(cell[0], cell[1], cell[2])] =
        initial.at({start[0] + cell[0], start[1] + cell[1], start[2] + cell[2]});
  });
  queue_.write(cells, now_);
  queue_.copy(now_, next_);
}

void Solver::step() {
  const clkit::Event packed = update_faces();
  compute();
  receive_faces(packed);
  std::swap(now_, next_);
}

void Solver::exchange() { receive_faces(update_faces()); }

clkit::Event Solver::update_faces() {
  return queue_.run(program_.kernel("update_faces"), halo_.range(), storage_, rate_, now_, halo_.faces(),
                    halo_.outgoing());
}

void Solver::compute() {
  const Tiling tiling = tiling_for(queue_.device());
  const auto [nx, ny, nz] = storage_.size;
  const clkit::Range range = clkit::cover(tiling.whole_rows ? 1 : clkit::divide_up(nx, tiling.lanes), ny,
                                          clkit::divide_up(nz, tiling.planes));
  queue_.run(program_.kernel("update_block"), range.groups(tiling.group_x, tiling.group_y), storage_, rate_,
             now_, next_);
  queue_.flush();  // it must be running while the host waits for the faces
}

void Solver::receive_faces(const clkit::Event& packed) {
  queue_.after({halo_.exchange(packed)})
      .run(program_.kernel("fill_ghosts"), halo_.range(), halo_.faces(), halo_.incoming(), next_);
}

std::vector<float> Solver::values() const {
  const clkit::Mapping<float> cells = queue_.map(now_, clkit::Access::read);
  const Block block{{}, storage_.size};
  std::vector<float> values(block.cell_count());
  block.for_each_cell([&](const Triple& cell, size_t index) {
    values[index] = cells[storage_.index(cell[0], cell[1], cell[2])];
  });
  return values;
}
