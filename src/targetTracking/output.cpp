#include "output.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

clkit::Picture marked(const clkit::Picture& frame, const Sighting& sighting) {
  constexpr uint8_t green[] = {0, 255, 0}, red[] = {255, 0, 0};
  clkit::Picture picture = clkit::with_channels(frame, 3);
  const Box& box = sighting.box;
  const long line = 1 + frame.width / 640, left = std::lround(box.x), top = std::lround(box.y);
  const long right = std::lround(box.x + box.width), bottom = std::lround(box.y + box.height);

  for (long y = std::max(top - line, 0L); y < std::min<long>(bottom + line, frame.height); ++y) {
    for (long x = std::max(left - line, 0L); x < std::min<long>(right + line, frame.width); ++x) {
      const bool is_inside = x >= left && x < right && y >= top && y < bottom;
      if (is_inside || (sighting.is_lost() && (x + y) / (4 * line) % 2 == 1)) continue;
      std::copy_n(sighting.is_lost() ? red : green, 3, &picture.values[y * picture.row_size() + 3 * x]);
    }
  }
  return picture;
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
