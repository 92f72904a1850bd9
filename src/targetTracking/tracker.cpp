#include "tracker.hpp"

#include <clkit/base/error.hpp>

#include <algorithm>
#include <utility>

namespace {

constexpr double scale_step = 1.04;  // between the three sizes that are tried
constexpr double scale_gain = 0.7, speed_gain = 0.5, learning_rate = 0.1;
constexpr double score_gain = 0.1, doubtful_score_gain = 0.03;  // a lasting change becomes the usual
constexpr double largest_zoom = 8;                              // either way
constexpr double coasting = 0.97;  // of its speed, that a lost target is taken to keep

// Shares of the usual score. A half-hidden target is followed but not learnt, and a lost one must be
// found beyond doubt.
constexpr double share_to_follow = 0.45, share_to_find = 0.65, share_to_learn = 0.75;
constexpr double lowest_score = 0.2, least_contrast = 0.1;

/// The weight of a running average's newest value. It starts as a plain mean, for the first frames are
/// more alike than later ones, and would set too high a standard for a target that changes its shape.
double weight_of_newest(size_t count, double gain) { return std::max(gain, 1.0 / count); }

Box scaled(const Box& box, double factor) {
  return Box::around(box.centre_x(), box.centre_y(), factor * box.width, factor * box.height);
}

const Filter::Peak& highest(const std::vector<Filter::Peak>& peaks) {
  return *std::max_element(peaks.begin(), peaks.end(),
                           [](const auto& a, const auto& b) { return a.height < b.height; });
}

}  // namespace

Tracker::Tracker(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target,
                 size_t window_side)
    : filter_(queue, frame, target, window_side), box_(target), first_width_(target.width) {
  if (filter_.contrast() < least_contrast)
    throw clkit::InputError("--box: it holds no edge or texture to follow in the first frame");
}

Sighting Tracker::follow(const clkit::Picture& frame) {
  // Learning from the last frame has waited until now, to run while the host copies this one.
  if (std::exchange(was_clear_, false)) filter_.learn(weight_of_newest(++looks_, learning_rate));

  const Box guess =
      Box::around(std::clamp<double>(box_.centre_x() + speed_x_, 0, frame.width),
                  std::clamp<double>(box_.centre_y() + speed_y_, 0, frame.height), box_.width, box_.height);
  Box found = search_nearby(frame, guess);
  double score = filter_.score(found);
  const double to_find = std::max(lowest_score, share_to_find * usual_score_);
  bool is_seen = score >= (is_lost_ ? to_find : std::max(lowest_score, share_to_follow * usual_score_));
  const bool is_smooth = is_seen && !is_lost_;
  if (!is_seen) {
    found = search_widely(frame, guess);
    score = filter_.score(found);
    is_seen = score >= to_find;
  }

  is_lost_ = !is_seen;
  if (is_lost_) {
    speed_x_ *= coasting;
    speed_y_ *= coasting;
    box_ = guess;
    return {guess, 0};
  }

  if (is_smooth) {
    speed_x_ += speed_gain * (found.centre_x() - guess.centre_x());
    speed_y_ += speed_gain * (found.centre_y() - guess.centre_y());
  }
  was_clear_ = score >= share_to_learn * usual_score_;
  usual_score_ +=
      weight_of_newest(++scores_, was_clear_ ? score_gain : doubtful_score_gain) * (score - usual_score_);
  box_ = found;
  return {box_, score};
}

Box Tracker::search_nearby(const clkit::Picture& frame, const Box& guess) {
  const std::vector<Filter::Peak> peaks =
      filter_.search(frame, {scaled(guess, 1 / scale_step), guess, scaled(guess, scale_step)});
  // The best size is the top of a parabola through the three peaks.
  const double slope = (peaks[2].height - peaks[0].height) / 2,
               bend = 2 * peaks[1].height - peaks[0].height - peaks[2].height;
  const double steps = std::clamp(slope / std::max(bend, 1e-30), -1.0, 1.0);
  const double width = std::clamp(guess.width * std::pow(scale_step, scale_gain * steps),
                                  first_width_ / largest_zoom, first_width_ * largest_zoom);
  const Box& best = highest(peaks).box;
  return scaled(best, width / best.width);
}

Box Tracker::search_widely(const clkit::Picture& frame, const Box& guess) {
  // Tiles cover the frame. If they are too many for one search, each frame takes the next few.
  const Box reach = filter_.reach(guess);
  const size_t columns = std::ceil(frame.width / reach.width), rows = std::ceil(frame.height / reach.height);
  std::vector<Box> tiles(std::min(columns * rows, Filter::most_windows));
  for (Box& tile : tiles) {
    next_tile_ = (next_tile_ + 1) % (columns * rows);
    const size_t row = next_tile_ / columns, column = next_tile_ % columns;
    tile = Box::around((column + 0.5) * frame.width / columns, (row + 0.5) * frame.height / rows, guess.width,
                       guess.height);
  }
  return highest(filter_.search(frame, tiles)).box;
}
