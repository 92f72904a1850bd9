#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {

namespace detail {
Event transpose(const Queue& queue, size_t rows, size_t columns, const RawBuffer& in, const RawBuffer& out,
                size_t batch);
}

/// Makes `out` the transpose of the row-major rows x columns matrix `in`, or of each of `batch` such
/// matrices that follow each other. The two must not overlap.
template <class T>
Event transpose(const Queue& queue, size_t rows, size_t columns, const Buffer<T>& in, const Buffer<T>& out,
                size_t batch = 1) {
  static_assert(16 % sizeof(T) == 0, "transpose moves elements of 1, 2, 4, 8 or 16 bytes");
  return detail::transpose(queue, rows, columns, in, out, batch);
}

}  // namespace clkit
