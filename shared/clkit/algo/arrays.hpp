// What algorithms on matrices and pictures ask of the buffers that they are given.
#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/runtime/buffer.hpp>

namespace clkit::detail {

/// Throws unless the buffer holds exactly an array of this shape. `name` is as in "gemv: x".
void require_shape(const char* name, const RawBuffer& buffer, const Shape& shape);

/// Throws if the two share memory. `names` is as in "gemv: x and y".
void require_apart(const char* names, const RawBuffer& input, const RawBuffer& output);

/// Whether a kernel may reach each row of a matrix in this buffer through aligned vectors.
inline bool rows_are_aligned(const RawBuffer& buffer, size_t row_step, size_t vector_width) {
  return buffer.offset() % vector_width == 0 && row_step % vector_width == 0;
}

}  // namespace clkit::detail
