#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

struct GemvOptions {
  /// y = alpha * a * x + beta * y. With a beta of 0, y is not read; with an alpha of 0, a and x are not.
  double alpha = 1, beta = 0;
  /// a is stored as n x m.
  bool transpose_a = false;
  /// Only for buffers: elements from one stored row to the next. 0 means that there is no gap between rows.
  size_t lda = 0;
};

/// y = a * x, in float or double. The axes before a's last two, and before the last of x and y, are the
/// batch, in which a and x are broadcast. The same call on the same device gives the same bits.
Event gemv(const Queue& queue, const RawView& a, const RawView& x, const RawView& y,
           const GemvOptions& options = {});

namespace detail {
/// out = alpha * the sums of a * b along their last axis + beta * out. For any layouts, with no copy.
Event multiply_by_reducing(const Queue& queue, const RawView& a, const RawView& b, const RawView& out,
                           double alpha, double beta);
Event gemv(const Queue& queue, size_t m, size_t n, const RawBuffer& a, const RawBuffer& x, const RawBuffer& y,
           const GemvOptions& options);
}  // namespace detail

/// The same for a row-major m x n matrix in a buffer: x has n elements and y has m.
template <class T>
Event gemv(const Queue& queue, size_t m, size_t n, const Buffer<T>& a, const Buffer<T>& x, const Buffer<T>& y,
           const GemvOptions& options = {}) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "gemv multiplies float or double");
  return detail::gemv(queue, m, n, a, x, y, options);
}

}  // namespace clkit
