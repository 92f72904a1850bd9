#pragma once

#include "box.hpp"

#include <clkit/runtime/queue.hpp>

/// A rectangle of whole pixels. The same in features.cl.
struct Crop {
  int32_t left, top, width, height;
};

/// Takes the part of a frame that is needed to the device.
class FrameUpload {
 public:
  /// For frames of this one's size.
  FrameUpload(const clkit::Queue& queue, const clkit::Picture& frame);

  /// Starts to copy what `region` covers of the frame, or else the nearest pixels. The queue must
  /// have finished with the last copy.
  void start(const clkit::Picture& frame, const Box& region);

  const Crop& crop() const { return crop_; }
  const clkit::Buffer<uint8_t>& pixels() const { return pixels_; }

 private:
  clkit::Queue queue_;
  clkit::Buffer<uint8_t> pixels_;
  clkit::Mapping<uint8_t> staging_;  // pinned, which a GPU reads many times faster than ordinary memory
  Crop crop_{};
};
