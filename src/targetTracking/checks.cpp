#include "checks.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

clkit::Verdict check_known_move(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target,
                                size_t window_side) {
  // Toward the middle, so that the target stays in the frame.
  const ptrdiff_t dx = std::ceil(target.width / 5) * (2 * target.centre_x() < frame.width ? 1 : -1);
  const ptrdiff_t dy = std::ceil(target.height / 7) * (2 * target.centre_y() < frame.height ? 1 : -1);
  clkit::Picture moved = frame;
  uint8_t* value = moved.values.data();
  for (ptrdiff_t y = 0; y < static_cast<ptrdiff_t>(frame.height); ++y) {
    for (ptrdiff_t x = 0; x < static_cast<ptrdiff_t>(frame.width); ++x) {
      for (size_t channel = 0; channel < frame.channels; ++channel)
        *value++ = 0.7 * frame.at(x - dx, y - dy, channel);
    }
  }

  const Sighting sighting = Tracker(queue, frame, target, window_side).follow(moved);
  const double error = distance(sighting.box, {target.x + dx, target.y + dy, target.width, target.height});
  const double allowed = std::max({1.0, target.width / 50, target.height / 50});
  return {error < allowed,
          sighting.is_lost() ? "it lost the target" : clkit::format("off by %.2f pixels", error)};
}

clkit::Verdict check_path(const Scene& scene, const std::vector<Sighting>& track) {
  double sum = 0, worst = 0;
  for (size_t index = 0; index < track.size(); ++index) {
    const double error = distance(track[index].box, scene.truth(index));
    sum += error;
    worst = std::max(worst, error);
  }
  const double mean = sum / track.size(), allowed = std::max(2.0, scene.truth(0).width / 48);
  return {mean < allowed, clkit::format("mean error %.2f pixels, at worst %.1f", mean, worst)};
}
