#include "frame_upload.hpp"

#include <algorithm>

FrameUpload::FrameUpload(const clkit::Queue& queue, const clkit::Picture& frame)
    : queue_(queue),
      pixels_(queue.device(), frame.values.size()),
      staging_(
          queue.map(clkit::Buffer<uint8_t>(queue.device(), frame.values.size(), clkit::Memory::pinned))) {}

void FrameUpload::start(const clkit::Picture& frame, const Box& region) {
  const auto nearest = [](double place, size_t count) -> int32_t {
    return std::clamp(place, 0.0, count - 1.0);
  };
  crop_.left = nearest(region.x, frame.width);
  crop_.top = nearest(region.y, frame.height);
  crop_.width = nearest(region.x + region.width, frame.width) + 1 - crop_.left;
  crop_.height = nearest(region.y + region.height, frame.height) + 1 - crop_.top;

  const size_t row_size = crop_.width * frame.channels, size = crop_.height * row_size;
  for (int32_t y = 0; y < crop_.height; ++y)
    std::copy_n(&frame.values[(crop_.top + y) * frame.row_size() + crop_.left * frame.channels], row_size,
                &staging_[y * row_size]);
  queue_.write_async(clkit::Span(staging_.data(), size), pixels_.slice(0, size));
}
