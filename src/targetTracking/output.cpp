#include "output.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

Marker::Marker(const clkit::Queue& queue, const clkit::Picture& frame)
    : queue_(queue),
      kernel_(clkit::Program(queue.device(), "mark.cl").kernel("mark")),
      frame_(queue.device(), frame.values.size()),
      pixels_(queue.device(), frame.pixels()) {}

clkit::Pixels Marker::mark(const clkit::Picture& frame, const Sighting& sighting) const {
  const auto whole = [](double place) -> int32_t { return std::lround(std::clamp(place, -1e9, 1e9)); };
  const Box& box = sighting.box;
  const clkit::int4 sides{whole(box.x), whole(box.y), whole(box.x + box.width), whole(box.y + box.height)};
  queue_.write(frame.values, frame_);
  queue_.run(kernel_, clkit::cover(frame.width, frame.height), frame_, frame.width, frame.height,
             frame.channels, sides, int{sighting.is_lost()}, pixels_);
  return {pixels_, frame.width, frame.height};
}

std::string as_csv(const Sequence& sequence, const std::vector<Sighting>& track) {
  std::string csv = "frame,x,y,w,h,score\n";
  for (size_t index = 0; index < track.size(); ++index) {
    const auto& [box, score] = track[index];
    csv += clkit::format("%zu,%.2f,%.2f,%.2f,%.2f,%.3f\n", sequence.number(index), box.x, box.y, box.width,
                         box.height, score);
  }
  return csv;
}

std::vector<std::string> describe_losses(const Sequence& sequence, const std::vector<Sighting>& track) {
  std::vector<std::string> lines;
  for (size_t index = 1; index < track.size(); ++index) {
    if (track[index].is_lost() == track[index - 1].is_lost()) continue;
    if (track[index].is_lost()) {
      lines.push_back(clkit::concat("Target lost in frame ", sequence.number(index)));
    } else {
      lines.back() += clkit::concat(", and found again in frame ", sequence.number(index));
    }
  }
  return lines;
}
