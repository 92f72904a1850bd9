// What stb leaves undone. Each function takes a whole file, and throws InputError with the cause alone.
#pragma once

#include <clkit/io/picture.hpp>

#include <string_view>

namespace clkit::detail {

/// PGM and PPM, binary or plain. stb ignores their maximum value, and does not notice a short file.
Picture decode_netpbm(const std::string& bytes);

/// Checks the size and the checksums. stb does not look at those.
void check_png(const std::string& bytes);

/// Checks that the file has codes for all its pixels. stb would make up the rest.
void check_jpeg(const std::string& bytes);

/// Turns and mirrors the picture as the Exif data of its JPEG file says.
Picture upright(Picture picture, const std::string& jpeg);

/// An unsigned number of `size` bytes. Those past the end count as 0.
inline uint32_t number_at(std::string_view bytes, uint64_t offset, size_t size, bool big_endian = true) {
  uint32_t number = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint64_t position = offset + (big_endian ? i : size - 1 - i);
    number = number << 8 | (position < bytes.size() ? static_cast<uint8_t>(bytes[position]) : 0);
  }
  return number;
}

/// Scales a value from 0..maximum to 0..255.
inline uint8_t to_byte(uint32_t value, uint32_t maximum) { return (value * 255 + maximum / 2) / maximum; }
void notice_rounding_to_bytes();

}  // namespace clkit::detail
