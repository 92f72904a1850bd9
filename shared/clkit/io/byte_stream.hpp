#pragma once

#include <clkit/base/files.hpp>
#include <clkit/io/inflater.hpp>

namespace clkit::detail {

/// Where some bytes are kept: a file, gzipped or not, a member of an archive, or memory.
struct ByteSource {
  enum class Packing { none, deflate, gzip };

  /// A whole file, which is unpacked if it starts as gzip does.
  static ByteSource file(const std::string& path);
  [[noreturn]] void fail(const std::string& cause) const;
  /// Fails if it cannot unpack to this many bytes, so that a lie costs no memory.
  void require_plausible(double bytes) const;

  std::string name;  // for messages
  std::string path;
  uint64_t offset = 0, stored_size = 0;
  Packing packing = Packing::none;
  std::optional<uint64_t> size{};  // unpacked; gzip does not tell
  std::optional<uint32_t> checksum{};
  std::shared_ptr<const void> memory{};
};

/// Reads a source from its start to its end. Every failure is an InputError that names it.
class ByteStream {
 public:
  explicit ByteStream(ByteSource source);

  const ByteSource& source() const { return source_; }
  uint64_t position() const { return position_; }
  [[noreturn]] void fail(const std::string& cause) const { source_.fail(cause); }

  void skip(uint64_t bytes);
  void read(void* data, size_t bytes);
  std::string read(size_t bytes);
  /// Gives fewer only at the end, where the checksum is compared.
  std::string read_up_to(size_t bytes);

 private:
  size_t fill(char* data, size_t bytes);
  size_t read_stored(char* data, size_t bytes);
  size_t unpack(char* data, size_t bytes);

  ByteSource source_;
  std::optional<InputFile> file_;
  std::optional<Inflater> inflater_;
  std::string piece_;
  std::string_view packed_;  // what is left of piece_
  uint64_t stored_position_ = 0, position_ = 0;
  uint32_t checksum_ = 0;
};

/// The CRC-32 of zip, continued from that of the bytes before.
uint32_t crc32(uint32_t before, const void* data, size_t bytes);

/// As read_text_file, but it unpacks gzip, and names a format that is not text. `wanted` ends that message.
std::string read_text(const ByteSource& source, uint64_t most_bytes, const std::string& wanted);

}  // namespace clkit::detail
