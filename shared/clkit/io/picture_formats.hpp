// What stb leaves undone. Each function takes a whole file, and throws InputError with the cause alone.
#pragma once

#include <clkit/io/picture.hpp>

namespace clkit::detail {

/// PGM and PPM, binary or plain. stb ignores their maximum value, and does not notice a short file.
Picture decode_netpbm(const std::string& bytes);

/// Checks the size and the checksums. stb does not look at those.
void check_png(const std::string& bytes);

/// Turns and mirrors the picture as the Exif data of its JPEG file says.
Picture upright(Picture picture, const std::string& jpeg);

/// Scales a value from 0..maximum to 0..255.
inline uint8_t to_byte(uint32_t value, uint32_t maximum) { return (value * 255 + maximum / 2) / maximum; }
void notice_rounding_to_bytes();

}  // namespace clkit::detail
