// What stb leaves undone. Each function takes a file's bytes, and throws InputError with the cause alone.
#pragma once

#include <clkit/base/error.hpp>
#include <clkit/io/file_kind.hpp>
#include <clkit/io/picture.hpp>

namespace clkit::detail {

/// The bytes are sound so far, but they end too soon.
struct CutShort : InputError {
  explicit CutShort(uint64_t needed = 0) : InputError("the file is cut short"), needed(needed) {}

  uint64_t needed;  // the whole file has at least this many
};

/// PGM and PPM, binary or plain. stb ignores their maximum value, and does not notice a short file.
Picture decode_netpbm(const std::string& bytes);

/// stb knows no run lengths, loses its place after an unused palette, and takes a spare byte for alpha.
Picture decode_bmp(std::string_view bytes);

/// As Exif numbers them: from 1, for a picture that is stored upright, to 8. Any other counts as 1.
using Orientation = uint32_t;

/// Checks the size and the checksums. stb does not look at those.
Orientation check_png(std::string_view bytes);

/// Checks that the file has codes for all its pixels. stb would make up the rest.
Orientation check_jpeg(std::string_view bytes);

/// A whole file's bytes. The quality is from 1 to 100.
std::string encode_jpeg(const Picture& picture, int quality);

/// The segment with the Huffman tables that T.81 suggests in its annex K.
std::string usual_huffman_tables();

constexpr std::string_view exif_signature("Exif\0\0", 6);
/// The signature before the data is optional.
Orientation exif_orientation(std::string_view exif);
Picture upright(Picture picture, Orientation orientation);

/// Scales a value from 0..maximum to 0..255.
inline uint8_t to_byte(uint32_t value, uint32_t maximum) { return (value * 255 + maximum / 2) / maximum; }
void notice_rounding_to_bytes();

}  // namespace clkit::detail
