#pragma once

#include <clkit/base/files.hpp>
#include <clkit/base/shape.hpp>

namespace clkit::detail {

/// What stands before the data of a .npy file.
struct NpyHeader {
  std::string descr;  // "<f4"
  bool fortran_order = false;
  Shape shape;
  uint64_t data_offset = 0;
};

NpyHeader read_npy_header(const InputFile& file);
std::string npy_header_bytes(const std::string& descr, const Shape& shape);

}  // namespace clkit::detail
