#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/io/byte_stream.hpp>

namespace clkit::detail {

/// What stands before the data of a .npy file.
struct NpyHeader {
  std::string descr;  // "<f4"
  bool fortran_order = false;
  Shape shape;
  uint64_t data_offset = 0;
};

/// An array in any format, described as if it were in a .npy file.
struct StoredArray {
  ByteSource source;
  NpyHeader header;
};

inline constexpr std::string_view npy_magic = "\x93NUMPY";

NpyHeader read_npy_header(ByteStream& file);
/// Of MNIST's format: two zeros, the type, the number of axes, and their lengths.
NpyHeader read_idx_header(ByteStream& file);
bool starts_as_idx(const std::string& start);

std::string npy_header_bytes(const std::string& descr, const Shape& shape);

}  // namespace clkit::detail
