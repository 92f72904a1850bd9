#include <clkit/io/picture_formats.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace clkit::detail {
namespace {

uint32_t crc32(std::string_view bytes) {
  static const std::array<uint32_t, 256> table = [] {
    std::array<uint32_t, 256> remainders{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t remainder = byte;
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
      remainders[byte] = remainder;
    }
    return remainders;
  }();
  uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) crc = table[static_cast<uint8_t>(crc ^ byte)] ^ crc >> 8;
  return ~crc;
}

bool is_blank(char letter) { return letter == '#' || std::isspace(static_cast<unsigned char>(letter)); }

/// Moves past the white space and comments of a PGM or PPM file. Returns false at its end.
bool skip_blanks(const std::string& bytes, size_t& position) {
  while (position < bytes.size() && is_blank(bytes[position]))
    position = bytes[position] == '#' ? bytes.find_first_of("\r\n", position) : position + 1;
  return position < bytes.size();
}

uint32_t next_decimal(const std::string& bytes, size_t& position) {
  if (!skip_blanks(bytes, position)) throw InputError("the file is cut short");
  const char* const last = bytes.data() + bytes.size();
  uint32_t number = 0;
  const auto [end, failure] = std::from_chars(&bytes[position], last, number);
  if (failure != std::errc() || (end != last && !is_blank(*end)))
    throw InputError(concat("expected a whole number at byte ", position));
  position = end - bytes.data();
  return number;
}

/// The TIFF structure inside a JPEG file's Exif segment, or nothing.
std::string_view exif_of(std::string_view jpeg) {
  constexpr uint32_t exif_marker = 0xffe1, start_of_scan = 0xffda;
  constexpr std::string_view signature("Exif\0\0", 6);
  for (size_t offset = 2; offset + 4 < jpeg.size(); offset += 2 + number_at(jpeg, offset + 2, 2)) {
    const uint32_t marker = number_at(jpeg, offset, 2);
    if (marker >> 8 != 0xff || marker == start_of_scan) break;
    const std::string_view segment = jpeg.substr(offset + 4, number_at(jpeg, offset + 2, 2) - 2);
    if (marker == exif_marker && segment.substr(0, signature.size()) == signature)
      return segment.substr(signature.size());
  }
  return {};
}

/// From 1, for a picture that is stored upright, to 8.
uint32_t orientation_of(std::string_view jpeg) {
  constexpr uint32_t orientation_tag = 0x112, entry_size = 12;
  const std::string_view exif = exif_of(jpeg);
  const bool big_endian = exif.substr(0, 2) == "MM";
  const uint64_t directory = number_at(exif, 4, 4, big_endian);
  for (uint32_t index = 0; index < number_at(exif, directory, 2, big_endian); ++index) {
    const uint64_t entry = directory + 2 + index * entry_size;
    if (number_at(exif, entry, 2, big_endian) == orientation_tag)
      return number_at(exif, entry + 8, 2, big_endian);
  }
  return 1;
}

}  // namespace

void notice_rounding_to_bytes() { notice("the picture has more than 8 bits a channel, and is rounded to 8"); }

Picture decode_netpbm(const std::string& bytes) {
  const bool plain = bytes[1] == '2' || bytes[1] == '3';
  const size_t channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  size_t position = 2;
  const size_t width = next_decimal(bytes, position), height = next_decimal(bytes, position);
  const uint32_t maximum = next_decimal(bytes, position);
  if (maximum < 1 || maximum > UINT16_MAX)
    throw InputError(concat("its maximum value must be from 1 to 65535, not ", maximum));
  require_picture_size(width, height);

  const size_t value_size = maximum > UINT8_MAX && !plain ? 2 : 1;
  const size_t data_size = width * height * channels * value_size;
  // One white-space character ends the header. A CRLF does too, where the file's length proves it.
  const bool ends_in_crlf =
      bytes.compare(position, 2, "\r\n") == 0 && bytes.size() - position == data_size + 2;
  position += ends_in_crlf ? 2 : 1;
  if (position + data_size > bytes.size()) throw InputError("the file is cut short");

  Picture picture(width, height, channels);
  for (size_t index = 0; index < picture.values.size(); ++index) {
    const uint32_t value =
        plain ? next_decimal(bytes, position) : number_at(bytes, position + index * value_size, value_size);
    if (value > maximum) throw InputError(concat("the value ", value, " is above its maximum of ", maximum));
    picture.values[index] = maximum == UINT8_MAX ? value : to_byte(value, maximum);
  }
  if (plain && skip_blanks(bytes, position))
    throw InputError(concat("it has more values than ", describe(picture), " takes"));
  if (maximum > UINT8_MAX) notice_rounding_to_bytes();
  return picture;
}

void check_png(const std::string& bytes) {
  constexpr size_t signature_size = 8, frame_size = 12;  // a chunk's length, type and checksum
  for (size_t offset = signature_size;;) {
    const uint64_t length = number_at(bytes, offset, 4);
    if (offset + frame_size + length > bytes.size()) throw InputError("the file is cut short");
    const std::string_view chunk = std::string_view(bytes).substr(offset + 4, 4 + length);
    if (crc32(chunk) != number_at(bytes, offset + 8 + length, 4))
      throw InputError(concat("the file is damaged: the chunk at byte ", offset, " has a wrong checksum"));
    if (chunk.substr(0, 4) == "IHDR") require_picture_size(number_at(chunk, 4, 4), number_at(chunk, 8, 4));
    if (chunk.substr(0, 4) == "IEND") return;
    offset += frame_size + length;
  }
}

Picture upright(Picture picture, const std::string& jpeg) {
  const uint32_t orientation = orientation_of(jpeg);
  if (orientation < 2 || orientation > 8) return picture;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  Picture turned(transposed ? picture.height : picture.width, transposed ? picture.width : picture.height,
                 picture.channels);
  for (size_t y = 0; y < picture.height; ++y) {
    for (size_t x = 0; x < picture.width; ++x) {
      const size_t across = from_right ? picture.width - 1 - x : x;
      const size_t down = from_bottom ? picture.height - 1 - y : y;
      const size_t target = transposed ? across * turned.width + down : down * turned.width + across;
      std::copy_n(&picture.values[(y * picture.width + x) * picture.channels], picture.channels,
                  &turned.values[target * picture.channels]);
    }
  }
  return turned;
}

}  // namespace clkit::detail
