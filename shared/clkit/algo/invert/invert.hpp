// Inverses, in float or double, by blocked Gauss-Jordan elimination with partial
// pivoting. The last two axes of a View are the matrix, and those before them the batch.
//
// A matrix counts as singular when rounding its elements could make it so, however its rows and columns are
// scaled, or when refinement with its inverse does not converge. docs/algorithms/invert.md has both tests.
#pragma once

#include <clkit/algo/linear/linear.hpp>

namespace clkit {

/// Inverts each matrix of a. Waits, and throws SingularMatrix if one of them is. The row of its pivot() is
/// a combination of the rows above it.
void invert(const Queue& queue, const RawView& a, const RawView& inverse);
/// Does not wait. `status` gets a uint32_t for each matrix: 0, or for a singular one its pivot + 1.
/// The inverse of a singular matrix is all NaN.
Event invert(const Queue& queue, const RawView& a, const RawView& inverse, const RawView& status);

namespace detail {
Event invert(const Queue& queue, size_t n, const RawView& a, const RawView& inverse,
             const Buffer<uint32_t>* status);
Event solve(const Queue& queue, size_t n, size_t columns, const RawView& a, const RawView& b,
            const RawView& x, const Buffer<uint32_t>* status);
}  // namespace detail

/// invert and solve for buffers, in which row-major n x n matrices follow each other. Each b and x is
/// n x columns.
template <class T>
void invert(const Queue& queue, size_t n, const Buffer<T>& a, const Buffer<T>& inverse) {
  detail::invert(queue, n, a, inverse, nullptr);
}
template <class T>
Event invert(const Queue& queue, size_t n, const Buffer<T>& a, const Buffer<T>& inverse,
             const Buffer<uint32_t>& status) {
  return detail::invert(queue, n, a, inverse, &status);
}
template <class T>
void solve(const Queue& queue, size_t n, size_t columns, const Buffer<T>& a, const Buffer<T>& b,
           const Buffer<T>& x) {
  detail::solve(queue, n, columns, a, b, x, nullptr);
}
template <class T>
Event solve(const Queue& queue, size_t n, size_t columns, const Buffer<T>& a, const Buffer<T>& b,
            const Buffer<T>& x, const Buffer<uint32_t>& status) {
  return detail::solve(queue, n, columns, a, b, x, &status);
}

}  // namespace clkit
