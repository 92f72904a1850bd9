// Uncompressed video, into which ffmpeg turns any other: ffmpeg -i film.mp4 -f yuv4mpegpipe - | program
#pragma once

#include <clkit/io/picture.hpp>

#include <cstdio>
#include <memory>
#include <optional>

namespace clkit {

/// A Y4M (YUV4MPEG2) stream, read once from start to end. Each failure is an InputError that names it.
class Video {
 public:
  /// A file or a pipe. "-" is the standard input.
  explicit Video(const std::string& path);

  /// Grey or RGB, and all of one size. Gives nothing after the last frame.
  std::optional<Picture> next_frame();
  /// How many frames a file has room for, or 0 for a pipe.
  size_t estimated_frames() const;

 private:
  void read_header();
  void choose_colours(const std::string& name);
  std::string read_bytes(size_t count);
  std::string read_line();
  size_t chroma_width() const;
  size_t chroma_size() const;
  size_t frame_bytes() const;
  Picture to_picture(const std::string& planes) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  size_t width_ = 0, height_ = 0, frames_read_ = 0;
  size_t planes_ = 0;                   // luma, two of chroma, and alpha
  unsigned shift_x_ = 0, shift_y_ = 0;  // from a pixel's place to its chroma's
  unsigned bits_ = 8;
  bool full_range_ = false;
};

}  // namespace clkit
