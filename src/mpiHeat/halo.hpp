#pragma once

#include "storage.hpp"

#include <clkit/runtime/queue.hpp>

/// A layer of cells in a buffer, and where it is in the halo buffers. The same in heat.cl.
struct Face {
  int32_t first, outward;
  int32_t columns, column_step, rows, row_step;
  int32_t offset;
};

/// The faces that a block shares with its neighbours, and their way there and back. The copies have a
/// queue of their own, so that they run beside the kernels.
class Halo {
 public:
  Halo(const clkit::Device& device, const Partition& partition, const Storage& storage);

  const clkit::Buffer<Face>& faces() const { return faces_on_device_; }
  const clkit::Buffer<float>& outgoing() const { return outgoing_; }
  const clkit::Buffer<float>& incoming() const { return incoming_; }
  /// A work-item for each cell of each face.
  clkit::Range range() const;

  /// Once `packed` is done, swaps outgoing() for the neighbours' faces. The event says when they are
  /// in incoming(). Every rank must call this together.
  clkit::Event exchange(const clkit::Event& packed);

 private:
  struct Link {
    Face face;
    int neighbour;
    int side;  // 2 * axis, plus 1 at the far end
  };

  static std::vector<Link> find_links(const Partition& partition, const Storage& storage);
  size_t cell_count() const;

  clkit::Queue copies_;
  std::vector<Link> links_;
  clkit::Buffer<Face> faces_on_device_;
  clkit::Buffer<float> outgoing_, incoming_;
  clkit::Mapping<float> sent_, received_;  // pinned host memory
};
