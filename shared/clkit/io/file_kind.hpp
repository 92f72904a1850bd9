// What a file holds, told from its first bytes, and what it is to hold, told from its name.
#pragma once

#include <clkit/base/files.hpp>

#include <string_view>
#include <vector>

namespace clkit {

/// ".jpg" for "a/b.JPG", and "" for a name without a dot.
std::string ending_of(const std::string& path);
/// Throws InputError if this output's name has another ending. It may have none, as /dev/stdout has.
void require_ending(const std::string& path, const std::vector<std::string>& endings);

namespace detail {

/// Enough for a header, so that a large file can be refused before it is read.
constexpr size_t head_size = 256 << 10;
std::string head_of(const InputFile& file);

/// Such as "a GIF picture", or "" if it is of no well-known kind.
std::string kind_of(std::string_view head);
/// "this is a GIF picture, not " and what was wanted, or else "this is not " and that.
std::string wrong_kind(std::string_view head, const std::string& wanted);

/// The start of a file's word for a message, with the bytes that would not show spelled out.
std::string in_quotes(std::string_view word);

/// An unsigned number of `size` bytes. Those past the end count as 0.
inline uint32_t number_at(std::string_view bytes, uint64_t offset, size_t size, bool big_endian = true) {
  uint32_t number = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint64_t position = offset + (big_endian ? i : size - 1 - i);
    number = number << 8 | (position < bytes.size() ? static_cast<uint8_t>(bytes[position]) : 0);
  }
  return number;
}

}  // namespace detail
}  // namespace clkit
