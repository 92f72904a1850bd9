// Inverses and linear systems, in float or double, by blocked Gauss-Jordan elimination with partial
// pivoting. Matrices are row-major, and those of a batch follow each other.
//
// A matrix counts as singular when rounding its elements could make it so, however its rows and
// columns are scaled: when the sum of |inverse[i][j] * a[j][i]| exceeds 0.5 / epsilon, or is NaN.
#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {

class SingularMatrix : public Error {
 public:
  SingularMatrix(size_t matrix, size_t pivot, const std::string& message)
      : Error(message), matrix_(matrix), pivot_(pivot) {}

  /// The first singular matrix of the batch, from 0.
  size_t matrix() const { return matrix_; }
  /// The step whose pivot vanished, from 0: that row is a combination of the rows above it.
  size_t pivot() const { return pivot_; }

 private:
  size_t matrix_, pivot_;
};

namespace detail {
Event invert(const Queue& queue, size_t n, const RawBuffer& a, const RawBuffer& inverse,
             const Buffer<uint32_t>* status);
Event solve(const Queue& queue, size_t n, size_t columns, const RawBuffer& a, const RawBuffer& b,
            const RawBuffer& x, const Buffer<uint32_t>* status);
}  // namespace detail

/// Inverts each n x n matrix in a. Waits, and throws SingularMatrix if one of them is.
template <class T>
void invert(const Queue& queue, size_t n, const Buffer<T>& a, const Buffer<T>& inverse) {
  static_assert(std::is_floating_point_v<T>, "invert takes float or double");
  detail::invert(queue, n, a, inverse, nullptr);
}

/// Does not wait. `status` gets a word for each matrix: 0, or for a singular one its pivot + 1.
/// The inverse of a singular matrix is all NaN.
template <class T>
Event invert(const Queue& queue, size_t n, const Buffer<T>& a, const Buffer<T>& inverse,
             const Buffer<uint32_t>& status) {
  static_assert(std::is_floating_point_v<T>, "invert takes float or double");
  return detail::invert(queue, n, a, inverse, &status);
}

/// Solves a * x = b for each n x n matrix in a; each b and x is n x columns. The result is refined
/// once against its residual. Waits, and throws SingularMatrix.
template <class T>
void solve(const Queue& queue, size_t n, size_t columns, const Buffer<T>& a, const Buffer<T>& b,
           const Buffer<T>& x) {
  static_assert(std::is_floating_point_v<T>, "solve takes float or double");
  detail::solve(queue, n, columns, a, b, x, nullptr);
}

/// Does not wait. `status` is as for invert.
template <class T>
Event solve(const Queue& queue, size_t n, size_t columns, const Buffer<T>& a, const Buffer<T>& b,
            const Buffer<T>& x, const Buffer<uint32_t>& status) {
  static_assert(std::is_floating_point_v<T>, "solve takes float or double");
  return detail::solve(queue, n, columns, a, b, x, &status);
}

}  // namespace clkit
