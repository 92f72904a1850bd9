// What algorithms on matrices and pictures ask of the buffers that they are given.
#pragma once

#include <clkit/array/checks.hpp>

namespace clkit::detail {

/// Throws unless the buffer holds exactly an array of this shape. `name` is as in "gemv: x".
void require_shape(const char* name, const RawBuffer& buffer, const Shape& shape);

/// Throws if the two share memory. `names` is as in "gemv: x and y".
void require_apart(const char* names, const RawBuffer& input, const RawBuffer& output);

}  // namespace clkit::detail
