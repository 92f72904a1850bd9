#include "halo.hpp"

#include "cluster.hpp"

#include <mpi.h>

#include <algorithm>

namespace {

int area(const Face& face) { return face.columns * face.rows; }

}  // namespace

Halo::Halo(const clkit::Device& device, const Partition& partition, const Storage& storage)
    : copies_(device),
      links_(find_links(partition, storage)),
      outgoing_(device, cell_count()),
      incoming_(device, cell_count()),
      sent_(copies_.map(clkit::Buffer<float>(device, cell_count(), clkit::Memory::pinned))),
      received_(copies_.map(clkit::Buffer<float>(device, cell_count(), clkit::Memory::pinned))) {
  std::vector<Face> faces(links_.size());
  std::transform(links_.begin(), links_.end(), faces.begin(), [](const Link& link) { return link.face; });
  faces_on_device_ = copies_.upload(faces);
  copies_.finish();
}

std::vector<Halo::Link> Halo::find_links(const Partition& partition, const Storage& storage) {
  const Triple steps = {1, storage.row, storage.plane};
  std::vector<Link> links;
  int offset = 0;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2, direction = side % 2 == 0 ? -1 : 1;
    const int neighbour = partition.neighbour(cluster::rank(), axis, direction);
    if (neighbour == Partition::no_neighbour) continue;

    const int across = axis == 0 ? 1 : 0, up = axis == 2 ? 1 : 2;
    const int layer = direction < 0 ? 0 : storage.size[axis] - 1;
    const Face face{storage.first + layer * steps[axis],
                    direction * steps[axis],
                    storage.size[across],
                    steps[across],
                    storage.size[up],
                    steps[up],
                    offset};
    links.push_back({face, neighbour, side});
    offset += area(face);
  }
  return links;
}

size_t Halo::cell_count() const {
  return links_.empty() ? 0 : links_.back().face.offset + area(links_.back().face);
}

clkit::Range Halo::range() const {
  int largest = 0;
  for (const Link& link : links_) largest = std::max(largest, area(link.face));
  return clkit::cover(largest, links_.size()).groups(copies_.device().traits().group_size, 1);
}

clkit::Event Halo::exchange(const clkit::Event& packed) {
  if (links_.empty()) return {};
  // This also waits for the last step's copy out of received_, which is then free.
  copies_.after({packed}).read(outgoing_, sent_);

  // A message's tag is the side that it left by, for both sides may have the same neighbour.
  std::vector<MPI_Request> requests(2 * links_.size());
  MPI_Request* request = requests.data();
  for (const auto& [face, neighbour, side] : links_) {
    MPI_Irecv(&received_[face.offset], area(face), MPI_FLOAT, neighbour, side ^ 1, MPI_COMM_WORLD, request++);
    MPI_Isend(&sent_[face.offset], area(face), MPI_FLOAT, neighbour, side, MPI_COMM_WORLD, request++);
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  return copies_.write_async(received_, incoming_);
}
