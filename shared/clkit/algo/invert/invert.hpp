// Inverses and linear systems, in float or double, by blocked Gauss-Jordan elimination with partial
// pivoting. The last two axes of a View are the matrix, and those before them the batch.
//
// A matrix counts as singular when rounding its elements could make it so, however its rows and columns are
// scaled, or when refinement with its inverse does not converge. docs/algorithms/invert.md has both tests.
#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

class SingularMatrix : public Error {
 public:
  SingularMatrix(size_t matrix, size_t pivot, const std::string& message)
      : Error(message), matrix_(matrix), pivot_(pivot) {}

  /// The first singular matrix of the batch, from 0 and in C order.
  size_t matrix() const { return matrix_; }
  /// The step whose pivot vanished, from 0: that row is a combination of the rows above it.
  size_t pivot() const { return pivot_; }

 private:
  size_t matrix_, pivot_;
};

/// Inverts each matrix of a. Waits, and throws SingularMatrix if one of them is.
void invert(const Queue& queue, const RawView& a, const RawView& inverse);
/// Does not wait. `status` gets a uint32_t for each matrix: 0, or for a singular one its pivot + 1.
/// The inverse of a singular matrix is all NaN.
Event invert(const Queue& queue, const RawView& a, const RawView& inverse, const RawView& status);

/// Solves a * x = b, and refines x once against its residual. The batches of a and b are broadcast together.
/// b and x hold vectors if b has one axis, or if both have the same number and a has more; else matrices.
/// Waits, and throws SingularMatrix.
void solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x);
/// Does not wait. `status` is as for invert, with a word for each matrix of a.
Event solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x, const RawView& status);

namespace detail {
Event invert(const Queue& queue, size_t n, const RawView& a, const RawView& inverse,
             const Buffer<uint32_t>* status);
Event solve(const Queue& queue, size_t n, size_t columns, const RawView& a, const RawView& b,
            const RawView& x, const Buffer<uint32_t>* status);
}  // namespace detail

/// The same for buffers, in which row-major n x n matrices follow each other. Each b and x is n x columns.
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
