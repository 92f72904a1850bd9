#pragma once

#include "sequence.hpp"
#include "tracker.hpp"

#include <clkit/sample/viewer.hpp>

/// Draws a frame on the device, with the box in green, or dashed and red while the target is lost.
class Marker {
 public:
  /// For frames of this one's size.
  Marker(const clkit::Queue& queue, const clkit::Picture& frame);
  clkit::Pixels mark(const clkit::Picture& frame, const Sighting& sighting) const;

 private:
  clkit::Queue queue_;
  clkit::Kernel kernel_;
  clkit::Buffer<uint8_t> frame_;
  clkit::Buffer<uint32_t> pixels_;
};

/// Rows of frame,x,y,w,h,score.
std::string as_csv(const Sequence& sequence, const std::vector<Sighting>& track);

/// A line for each stretch of frames in which the target was lost.
std::vector<std::string> describe_losses(const Sequence& sequence, const std::vector<Sighting>& track);
