#pragma once

#include <clkit/array/map.hpp>

namespace clkit {

namespace detail {
Event transpose(const Queue& queue, size_t rows, size_t columns, const RawView& in, const RawView& out,
                size_t batch);
}

/// Makes `out` the transpose of the row-major rows x columns matrix `in`, or of each of `batch` such
/// matrices that follow each other. The two must not overlap. For Views, copy(queue, in.transposed(), out).
template <class T>
Event transpose(const Queue& queue, size_t rows, size_t columns, const Buffer<T>& in, const Buffer<T>& out,
                size_t batch = 1) {
  return detail::transpose(queue, rows, columns, in, out, batch);
}

}  // namespace clkit
