// Pictures: PNG, JPEG, BMP, PGM and PPM, in and out. A project that uses them says `USES := image`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clkit {

/// Rows from the top, without padding, and a byte for each channel.
struct Picture {
  /// With no more pixels than this, every index into `values` fits an int.
  static constexpr size_t max_pixels = size_t{1} << 28;

  Picture() = default;
  /// All zeros, or these values. Throws InputError for no pixels, or more than max_pixels.
  Picture(size_t width, size_t height, size_t channels);
  Picture(size_t width, size_t height, size_t channels, std::vector<uint8_t> values);

  size_t pixels() const { return width * height; }
  /// The number of values in a row.
  size_t row_size() const { return width * channels; }

  /// Past an edge lies the nearest edge pixel.
  uint8_t at(ptrdiff_t x, ptrdiff_t y, size_t channel) const {
    return values[(nearest(y, height) * width + nearest(x, width)) * channels + channel];
  }

  size_t width = 0, height = 0;
  size_t channels = 0;  // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA
  std::vector<uint8_t> values;

 private:
  static size_t nearest(ptrdiff_t index, size_t count) {
    return index < 0 ? 0 : static_cast<size_t>(index) < count ? index : count - 1;
  }
};

/// Throws InputError if a picture of this size would have no pixels, or too many.
void require_picture_size(size_t width, size_t height);

/// "1920x1280 RGB".
std::string describe(const Picture& picture);

/// Colour becomes grey by its Rec. 601 luma. Alpha is dropped, or added as opaque.
Picture with_channels(const Picture& picture, size_t channels);

/// The peak signal-to-noise ratio over all channels, in decibels. It is infinite for equal pictures.
double psnr(const Picture& a, const Picture& b);

/// Keeps the file's channels; a palette becomes RGB or RGBA. A photo is turned upright as its Exif
/// data says, and 16 bits are rounded to 8, with a notice. Throws InputError with the file and the cause.
Picture load_picture(const std::string& path);
/// In the format that the name ends in, or else as a PNG. The file appears whole or not at all.
void save_picture(const std::string& path, const Picture& picture);
/// Throws InputError if the name ends in a format that save_picture lacks. Call it before the work.
void require_picture_name(const std::string& path);

/// "folder/frame-0007.png".
std::string frame_path(const std::string& folder, size_t number);
/// The pictures in a folder, in the order of the numbers in their names: 2.png comes before 10.png.
/// Throws InputError if there is none.
std::vector<std::string> list_frames(const std::string& folder);

/// Balloons over a lake at sunset, in RGB: gradients, sharp edges and fine detail at any size.
Picture test_scene(size_t width, size_t height);
/// The same, two thirds as high as it is wide.
Picture test_scene(size_t width);

}  // namespace clkit
