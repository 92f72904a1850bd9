#pragma once

#include <clkit/io/video.hpp>

/// Frames of one size, all grey or all RGB. They are read once, because they may come from a pipe.
class Sequence {
 public:
  virtual ~Sequence() = default;

  /// Gives nothing after the last frame.
  virtual std::optional<clkit::Picture> next() = 0;
  /// About how many frames there are, or 0 if only their end will tell.
  virtual size_t estimated_size() const = 0;
  /// What the frame is called in the track and in the marked frames' names.
  virtual size_t number(size_t index) const { return index; }
};

/// The pictures in a folder, in the order of their numbers, or a Y4M video.
std::unique_ptr<Sequence> open_sequence(const std::string& path);
