#include <clkit/io/byte_stream.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

constexpr size_t piece_size = 1 << 16;
constexpr uint64_t most_unpacked = uint64_t{4} << 30;
constexpr double best_deflate_ratio = 1032;

/// What a file that starts with these bytes is, or null if it may be text.
const char* binary_format(std::string_view start) {
  static constexpr struct {
    size_t offset;
    std::string_view magic;
    const char* name;
  } formats[] = {{0, "\x93NUMPY", "a .npy file"},
                 {0, "PK\3\4", "a zip archive or a workbook (.xlsx, .ods)"},
                 {0, "\xD0\xCF\x11\xE0", "an Excel workbook (.xls)"},
                 {0, "MATLAB ", "a MATLAB file"},
                 {0, "\x89HDF", "an HDF5 file"},
                 {0, "PAR1\x15", "a Parquet file"},
                 {0, "ARROW1", "an Arrow file"},
                 {0, "SQLite format", "an SQLite database"},
                 {0, "\x80\4\x95", "a Python pickle"},
                 {0, "\x80\5\x95", "a Python pickle"},
                 {0, "%PDF", "a PDF document"},
                 {0, "\x89PNG", "a PNG picture"},
                 {0, "\xFF\xD8\xFF", "a JPEG picture"},
                 {4, "1AY&SY", "a bzip2 archive"},
                 {1, "7zXZ\0"sv, "an xz archive"},
                 {0, "\x28\xB5\x2F\xFD", "a Zstandard archive"},
                 {257, "ustar", "a tar archive"},
                 {0, "\xFF\xFE", "UTF-16 text, not UTF-8"},
                 {0, "\xFE\xFF", "UTF-16 text, not UTF-8"}};
  for (const auto& [offset, magic, name] : formats) {
    if (start.substr(std::min(offset, start.size()), magic.size()) == magic) return name;
  }
  return nullptr;
}

}  // namespace

ByteSource ByteSource::file(const std::string& path) {
  const InputFile file(path);
  char start[2] = {};
  file.read(0, start, std::min<uint64_t>(file.size(), sizeof start));
  if (std::memcmp(start, "\x1F\x8B", sizeof start) == 0) return {path, path, 0, file.size(), Packing::gzip};
  return {path, path, 0, file.size(), Packing::none, file.size()};
}

void ByteSource::fail(const std::string& cause) const { throw InputError(name + ": " + cause); }

void ByteSource::require_plausible(double bytes) const {
  if (packing == Packing::none) return;
  if (bytes > best_deflate_ratio * stored_size)
    fail(concat("the file is cut short: ", stored_size, format(" bytes cannot unpack to %.16g", bytes)));
  if (bytes > most_unpacked)
    fail(concat("it unpacks to more than the limit of ", describe_bytes(most_unpacked),
                "; save it uncompressed"));
}

ByteStream::ByteStream(ByteSource source) : source_(std::move(source)) {
  if (!source_.memory) file_.emplace(source_.path);
  if (source_.packing != ByteSource::Packing::none)
    inflater_.emplace(source_.name, source_.packing == ByteSource::Packing::gzip);
}

void ByteStream::skip(uint64_t bytes) {
  if (inflater_ || source_.checksum) {
    read(bytes);
  } else {
    position_ = stored_position_ = std::min(stored_position_ + bytes, source_.stored_size);
  }
}

void ByteStream::read(void* data, size_t bytes) {
  if (fill(static_cast<char*>(data), bytes) < bytes)
    fail(concat("the file is cut short after ", position_, " bytes"));
}

std::string ByteStream::read(size_t bytes) {
  std::string text(bytes, '\0');
  read(text.data(), bytes);
  return text;
}

std::string ByteStream::read_up_to(size_t bytes) {
  std::string text(bytes, '\0');
  text.resize(fill(text.data(), bytes));
  if (text.size() < bytes && source_.checksum && checksum_ != source_.checksum)
    fail("it is damaged: its checksum is wrong");
  return text;
}

size_t ByteStream::fill(char* data, size_t bytes) {
  const size_t done = inflater_ ? unpack(data, bytes) : read_stored(data, bytes);
  if (source_.checksum) checksum_ = crc32(checksum_, data, done);
  position_ += done;
  source_.require_plausible(position_);
  return done;
}

size_t ByteStream::read_stored(char* data, size_t bytes) {
  bytes = std::min<uint64_t>(bytes, source_.stored_size - stored_position_);
  if (file_) {
    file_->read(source_.offset + stored_position_, data, bytes);
  } else {
    std::copy_n(static_cast<const char*>(source_.memory.get()) + stored_position_, bytes, data);
  }
  stored_position_ += bytes;
  return bytes;
}

size_t ByteStream::unpack(char* data, size_t bytes) {
  size_t done = 0;
  while (done < bytes) {
    if (packed_.empty()) {
      piece_.resize(piece_size);
      packed_ = {piece_.data(), read_stored(piece_.data(), piece_size)};
    }
    const bool is_drained = packed_.empty();
    if (is_drained && inflater_->is_at_end()) break;
    const size_t gained = inflater_->unpack(packed_, data + done, bytes - done);
    if (is_drained && gained == 0 && !inflater_->is_at_end()) fail("the compressed data is cut short");
    done += gained;
  }
  return done;
}

uint32_t crc32(uint32_t before, const void* data, size_t bytes) {
  static const std::array<uint32_t, 256> table = [] {
    std::array<uint32_t, 256> remainders{};
    for (uint32_t byte = 0; byte < remainders.size(); ++byte) {
      uint32_t& bits = remainders[byte] = byte;
      for (int step = 0; step < 8; ++step) bits = bits >> 1 ^ (bits & 1 ? 0xEDB88320 : 0);
    }
    return remainders;
  }();
  uint32_t crc = ~before;
  for (size_t i = 0; i < bytes; ++i)
    crc = crc >> 8 ^ table[(crc ^ static_cast<const uint8_t*>(data)[i]) & 0xFF];
  return ~crc;
}

std::string read_text(const ByteSource& source, uint64_t most_bytes, const std::string& wanted) {
  ByteStream stream(source);
  std::string text;
  for (std::string piece; !(piece = stream.read_up_to(piece_size)).empty(); text += piece) {
    const char* name = text.empty() ? binary_format(piece) : nullptr;
    if (name || piece.find('\0') != piece.npos)
      source.fail(concat("this is ", name ? name : "not UTF-8 text", "; give ", wanted));
    if (source.size.value_or(stream.position()) > most_bytes)
      source.fail(concat("it is larger than the limit of ", describe_bytes(most_bytes), "; give ", wanted));
    if (text.empty()) text.reserve(source.size.value_or(0));
  }
  return plain_text(text);
}

}  // namespace clkit::detail
