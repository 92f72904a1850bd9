// What the samples that read or draw pictures share. They say `USES := image`.
#pragma once

#include <clkit/io/picture.hpp>
#include <clkit/sample.hpp>
#include <clkit/sample/reference.hpp>

namespace clkit {

/// A filter's --input and --output.
struct PictureFiles {
  /// Those two, and then the sample's own.
  std::vector<Option> options(const std::vector<Option>& own = {});

  /// The input, or else the test scene, as wide as --size or one of these defaults.
  /// It also refuses an output of an unknown format, so that no work is lost.
  Picture read(const Sample& sample, Sizes widths = {61, 1920, 8192}) const;
  /// Writes what the step made, if --output was given.
  void write(const Sample& sample, const Picture& picture, const std::string& step) const;

  std::string input, output;
};

/// A moving scene's --frames and --output.
class Frames {
 public:
  std::vector<Option> options(const std::vector<Option>& own = {});

  /// Whether the user asked for frames. Throws InputError if there is no folder for them.
  bool wanted() const;
  /// Writes a numbered file for each call of `next`, which draws the scene and moves it on.
  void write(const Sample& sample, const Callback<Picture>& next) const;
  size_t count() const { return count_ > 0 ? count_ : default_count; }

 private:
  static constexpr size_t default_count = 60;
  size_t count_ = 0;
  std::string folder_;
};

/// As in <clkit/cl/picture.h>.
struct PictureLayout {
  int32_t row_size, height, pitch;
};

/// A picture on a device. Its rows are padded, so that kernels may take them in aligned spans.
class PictureBuffer {
 public:
  /// The number of values in a span.
  static constexpr size_t span = 16;

  /// A copy of the picture.
  PictureBuffer(const Queue& queue, const Picture& picture);
  /// Another of the same size, whose values are undefined.
  PictureBuffer twin() const;
  Picture download(const Queue& queue) const;
  size_t channels() const { return channels_; }

  /// A work-item for each value.
  Range cover_values() const { return cover(layout.row_size, layout.height); }
  /// A work-item for each strip: a span wide, and this many rows high.
  Range cover_strips(size_t rows) const {
    return cover(divide_up(layout.row_size, span), divide_up(layout.height, rows));
  }
  /// The least that a filter does: it reads each value, and writes one.
  Work filter_work() const;

  PictureLayout layout;
  Buffer<uint8_t> values;

 private:
  size_t channels_;
};

}  // namespace clkit
