#pragma once

#include "filter.hpp"

struct Sighting {
  Box box;           // while the target is lost, a guess from its last speed
  double score = 0;  // up to 1 for a perfect match, and 0 while the target is lost

  bool is_lost() const { return score == 0; }
};

/// Decides where the filter looks, whether to believe it, and when it learns.
class Tracker {
 public:
  /// Throws InputError if the box holds nothing to follow.
  Tracker(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target, size_t window_side);

  /// Frames are grey or RGB, and all like the first. On return the device has no work left.
  Sighting follow(const clkit::Picture& frame);

 private:
  Box search_nearby(const clkit::Picture& frame, const Box& guess);
  Box search_widely(const clkit::Picture& frame, const Box& guess);

  Filter filter_;
  Box box_;
  double first_width_;
  double speed_x_ = 0, speed_y_ = 0;  // pixels for each frame
  double usual_score_ = 0;            // until the target is first seen again
  size_t looks_ = 1, scores_ = 0;     // how many have gone into the model, and into the usual score
  size_t next_tile_ = 0;
  bool is_lost_ = false, was_clear_ = false;
};
