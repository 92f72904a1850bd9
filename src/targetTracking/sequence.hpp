#pragma once

#include <clkit/io/picture.hpp>

/// Frames of one size, all grey or all RGB.
class Sequence {
 public:
  virtual ~Sequence() = default;

  virtual size_t size() const = 0;
  virtual clkit::Picture frame(size_t index) const = 0;
  /// What the frame is called in the track and in the marked frames' names.
  virtual size_t number(size_t index) const { return index; }
};

/// The pictures in a folder, in the order of their numbers.
class FrameFolder : public Sequence {
 public:
  FrameFolder(const std::string& folder, size_t most_frames);

  size_t size() const override { return paths_.size(); }
  clkit::Picture frame(size_t index) const override;
  /// The last number in the file's name, if those rise from each file to the next.
  size_t number(size_t index) const override { return numbers_.empty() ? index : numbers_[index]; }

 private:
  std::vector<std::string> paths_;
  std::vector<size_t> numbers_;
  clkit::Picture first_;
};
