#include <clkit/io/picture_formats.hpp>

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
  if (!skip_blanks(bytes, position)) throw CutShort();
  const char* const last = bytes.data() + bytes.size();
  uint32_t number = 0;
  const auto [end, failure] = std::from_chars(&bytes[position], last, number);
  if (failure != std::errc() || (end != last && !is_blank(*end))) {
    const std::string_view word(&bytes[position], std::find_if(end, last, is_blank) - &bytes[position]);
    throw InputError(concat("expected a whole number at byte ", position, ", not ", in_quotes(word)));
  }
  position = end - bytes.data();
  return number;
}

/// XMP has it as an attribute, tiff:Orientation="6", or as an element.
Orientation xmp_orientation(std::string_view xmp) {
  constexpr std::string_view name = "tiff:Orientation";
  const size_t at = xmp.find(name);
  return at == xmp.npos ? 1 : number_at(xmp, xmp.find_first_not_of("=\"'>", at + name.size()), 1) - '0';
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
  if (position + data_size > bytes.size()) throw CutShort(position + data_size);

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

Orientation check_png(std::string_view bytes) {
  constexpr size_t signature_size = 8, frame_size = 12;  // a chunk's length, type and checksum
  Orientation from_exif = 0, from_xmp = 1;
  for (size_t offset = signature_size;;) {
    const uint64_t length = number_at(bytes, offset, 4), end = offset + frame_size + length;
    if (end > bytes.size()) throw CutShort(end);
    const std::string_view chunk = bytes.substr(offset + 4, 4 + length);
    if (crc32(chunk) != number_at(bytes, end - 4, 4))
      throw InputError(concat("the file is damaged: the chunk at byte ", offset, " has a wrong checksum"));
    const std::string_view type = chunk.substr(0, 4), data = chunk.substr(4);
    if (type == "IHDR") require_picture_size(number_at(data, 0, 4), number_at(data, 4, 4));
    if (type == "eXIf") from_exif = exif_orientation(data);
    if (type == "iTXt" && data.substr(0, 17) == "XML:com.adobe.xmp") from_xmp = xmp_orientation(data);
    if (type == "IEND") return from_exif != 0 ? from_exif : from_xmp;
    offset = end;
  }
}

// Exif data is a TIFF file: a byte order, and a directory of entries with a tag, a type, a count and a value.
Orientation exif_orientation(std::string_view exif) {
  constexpr uint32_t orientation_tag = 0x112, entry_size = 12, type_of_4_bytes = 4;
  if (exif.substr(0, exif_signature.size()) == exif_signature) exif.remove_prefix(exif_signature.size());
  const auto number = [&, big_endian = exif.substr(0, 2) == "MM"](uint64_t offset, size_t size) {
    return number_at(exif, offset, size, big_endian);
  };
  const uint64_t directory = number(4, 4);
  uint64_t entry = directory + 2;
  for (uint32_t left = number(directory, 2); left > 0 && entry < exif.size(); --left, entry += entry_size) {
    if (number(entry, 2) == orientation_tag)
      return number(entry + 8, number(entry + 2, 2) == type_of_4_bytes ? 4 : 2);
  }
  return 0;
}

Picture upright(Picture picture, Orientation orientation) {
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
