#include <clkit/base/text.hpp>
#include <clkit/io/picture_formats.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#include <stb/stb_image_write.h>

namespace clkit {
namespace {

constexpr int jpeg_quality = 95;             // above 90, stb keeps the colours at full resolution
constexpr size_t longest_jpeg_side = 65500;  // the most that libjpeg reads

/// `write` is one of stb's functions, and `settings` are its last arguments.
template <class Write, class... Settings>
std::string encode_with(Write write, const Picture& picture, Settings... settings) {
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  std::string bytes;
  if (!write(append, &bytes, picture.width, picture.height, picture.channels, picture.values.data(),
             settings...))
    throw std::bad_alloc();
  return bytes;
}

std::string encode(const std::string& path, const Picture& picture) {
  const bool has_alpha = picture.channels % 2 == 0;
  const auto opaque = [&](size_t channels) {
    if (has_alpha) notice(path + " cannot hold alpha, which is dropped");
    if (picture.channels > channels + 1) notice(path + " cannot hold colour, and is written in grey");
    return with_channels(picture, channels);
  };

  const std::string ending = ending_of(path);
  if (ending == ".jpg" || ending == ".jpeg") {
    if (picture.width > longest_jpeg_side || picture.height > longest_jpeg_side)
      throw InputError(concat("cannot write ", path, ": a JPEG's side is at most ", longest_jpeg_side));
    return detail::encode_jpeg(opaque(3), jpeg_quality);
  }
  if (ending == ".bmp") return encode_with(stbi_write_bmp_to_func, with_channels(picture, has_alpha ? 4 : 3));
  if (ending == ".pgm" || ending == ".ppm") {
    const Picture plain = opaque(ending == ".pgm" ? 1 : 3);
    return concat(ending == ".pgm" ? "P5\n" : "P6\n", plain.width, " ", plain.height, "\n255\n")
        .append(plain.values.begin(), plain.values.end());
  }
  if (!ending.empty() && ending != ".png") notice(path + " is written as a PNG, whatever its name says");
  return encode_with(stbi_write_png_to_func, picture, picture.row_size());
}

}  // namespace

void save_picture(const std::string& path, const Picture& picture) {
  require_picture_size(picture.width, picture.height);
  if (picture.values.size() != picture.pixels() * picture.channels)
    throw Error(concat("cannot write ", path, ": its values do not fill a ", describe(picture), " picture"));
  write_file(path, encode(path, picture));
}

std::string detail::encode_jpeg(const Picture& picture, int quality) {
  return encode_with(stbi_write_jpg_to_func, picture, quality);
}

// stb puts them into every file that it writes.
std::string detail::usual_huffman_tables() {
  const std::string jpeg = encode_jpeg(Picture(1, 1, 3), jpeg_quality);
  const size_t start = jpeg.find("\xff\xc4");
  return jpeg.substr(start, 2 + number_at(jpeg, start + 2, 2));
}

}  // namespace clkit
