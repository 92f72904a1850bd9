#pragma once

#include <clkit/sample/viewer.hpp>

namespace clkit::detail {

/// RGBA on the host. The memory is pinned, which a GPU writes many times faster than ordinary memory.
struct Frame {
  Frame(const Queue& queue, size_t capacity)
      : memory(queue.map(Buffer<uint32_t>(queue.device(), capacity, Memory::pinned))) {}

  Picture rgb() const;

  Mapping<uint32_t> memory;
  size_t width = 0, height = 0;
};

/// Brings pictures from the device to the host. A frame's memory is used again once nobody holds it.
class FrameReader {
 public:
  explicit FrameReader(Queue queue) : queue_(std::move(queue)) {}

  /// The whole picture, `scale` times as large.
  std::shared_ptr<const Frame> read(const Pixels& picture, double scale = 1) {
    return read(picture, picture, 0, {}, scale);
  }
  /// A part of it, with `before` in this share of the frame's width.
  std::shared_ptr<const Frame> read(const Pixels& before, const Pixels& after, float split, const Pan& part,
                                    double scale);

 private:
  std::shared_ptr<Frame> spare_frame(size_t width, size_t height);
  const Kernel& present(bool floats);

  Queue queue_;
  std::vector<std::shared_ptr<Frame>> frames_;
  Buffer<uint32_t> presented_;
  std::optional<Kernel> kernels_[2];
};

}  // namespace clkit::detail
