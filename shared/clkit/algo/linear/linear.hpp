// Dense linear algebra, in float or double. The last two axes of a View are the matrix, and those before
// them the batch. Results follow NumPy's conventions. docs/algorithms/linear.md is the guide.
#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/workspace.hpp>

#include <optional>

namespace clkit {

/// A matrix is singular, is not positive definite, lacks full rank, or is not finite.
class SingularMatrix : public Error {
 public:
  SingularMatrix(size_t matrix, size_t pivot, const std::string& message)
      : Error(message), matrix_(matrix), pivot_(pivot) {}

  /// The first such matrix of the batch, from 0 and in C order.
  size_t matrix() const { return matrix_; }
  /// The step whose pivot vanished, from 0.
  size_t pivot() const { return pivot_; }

 private:
  size_t matrix_, pivot_;
};

/// Without one, a call waits, and throws SingularMatrix. With one it does neither: each matrix gets a
/// uint32_t, which is 0 or else its pivot + 1, and the solutions for a matrix that failed are NaN.
using MatrixStatus = std::optional<RawView>;

/// Solves a * x = b by LU, and refines x once against its residual. The batches of a and b are broadcast
/// together. b and x hold vectors if b has one axis, or if both have the same number and a has more; else
/// matrices. The other solvers take their b and x in the same way, and those may be the very same View.
void solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x);
Event solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x, const RawView& status);

enum class Triangle { lower, upper, unit_lower, unit_upper };

/// Reads only that triangle of a, and of a unit one not the diagonal. A zero there gives infinities or NaN.
Event solve_triangular(const Queue& queue, const RawView& a, Triangle triangle, const RawView& b,
                       const RawView& x);

/// What Lu, Cholesky and Qr share. Each keeps its factors in memory of its own, which its copies share. Given
/// a Workspace, it takes that memory from there, and must not outlive it.
class Factorization {
 protected:
  Factorization(const char* name, bool square, const Queue& queue, const RawView& a,
                const MatrixStatus& status, Workspace* memory);

  /// Of the product of the diagonal, to this power. `pivots` may be empty, and so may the outputs.
  Event determinants(const Queue& queue, uint32_t power, const Buffer<uint32_t>& pivots,
                     const std::optional<RawView>& value, const std::optional<RawView>& sign,
                     const std::optional<RawView>& logarithm) const;

  const char* name_;
  Shape batch_;
  RawView factors_;  // with the batch as one axis, and dense columns
  Buffer<uint32_t> status_;
};

/// An Lu<T> whose T is known only at run time. So are RawCholesky and RawQr.
class RawLu : public Factorization {
 public:
  RawLu(const Queue& queue, const RawView& a, const MatrixStatus& status = {}, Workspace* memory = nullptr);

  Event solve(const Queue& queue, const RawView& b, const RawView& x) const;

  /// These give a number for each matrix.
  Event determinant(const Queue& queue, const RawView& value) const;
  Event log_determinant(const Queue& queue, const RawView& sign, const RawView& logarithm) const;
  /// An estimate from below of the condition number in the 1-norm. It is infinite for a singular matrix.
  Event condition(const Queue& queue, const RawView& estimate) const;

  /// As from scipy.linalg.lu_factor: U, with L below it; and for each row, the one that it was swapped with.
  RawView factors() const;
  View<uint32_t> pivots() const;

 private:
  RawBuffer column_sums_;
  Buffer<uint32_t> pivots_;
};

/// P * a = L * U, with partial pivoting.
template <class T>
struct Lu : RawLu {
  Lu(const Queue& queue, const View<T>& a, const MatrixStatus& status = {}, Workspace* memory = nullptr)
      : RawLu(queue, a, status, memory) {}
};

class RawCholesky : public Factorization {
 public:
  RawCholesky(const Queue& queue, const RawView& a, const MatrixStatus& status = {},
              Workspace* memory = nullptr);

  Event solve(const Queue& queue, const RawView& b, const RawView& x) const;
  Event determinant(const Queue& queue, const RawView& value) const;
  Event log_determinant(const Queue& queue, const RawView& logarithm) const;
  /// Writes L, with zeros above it.
  Event l(const Queue& queue, const RawView& out) const;
};

/// a = L * L', for a symmetric and positive definite a. Only its lower triangle counts.
template <class T>
struct Cholesky : RawCholesky {
  Cholesky(const Queue& queue, const View<T>& a, const MatrixStatus& status = {}, Workspace* memory = nullptr)
      : RawCholesky(queue, a, status, memory) {}
};

class RawQr : public Factorization {
 public:
  RawQr(const Queue& queue, const RawView& a, const MatrixStatus& status = {}, Workspace* memory = nullptr);

  /// The x that leaves the least residual. a must not have more columns than rows.
  Event solve(const Queue& queue, const RawView& b, const RawView& x) const;
  /// For an m x n matrix whose shorter side is k, Q is m x k and R is k x n.
  Event q(const Queue& queue, const RawView& out) const;
  Event r(const Queue& queue, const RawView& out) const;

 private:
  RawView r_, products_;
};

/// a = Q * R, by Householder's reflections. With a `status`, Q and R are right at any rank.
template <class T>
struct Qr : RawQr {
  Qr(const Queue& queue, const View<T>& a, const MatrixStatus& status = {}, Workspace* memory = nullptr)
      : RawQr(queue, a, status, memory) {}
};

/// The x that makes a * x - b shortest, by QR; for a wide a, the shortest x that solves it. a needs full
/// rank.
Event least_squares(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                    const MatrixStatus& status = {});

/// The eigenvalues of a symmetric a, ascending, and its eigenvectors as columns. Only the lower triangle
/// counts. Like svd, it waits for most of its work, and throws SingularMatrix for a matrix that is not
/// finite.
Event eigh(const Queue& queue, const RawView& a, const RawView& values);
Event eigh(const Queue& queue, const RawView& a, const RawView& values, const RawView& vectors);

/// a = u * diag(s) * vt, with s descending. For an m x n matrix whose shorter side is k, u is m x k and vt is
/// k x n.
Event svd(const Queue& queue, const RawView& a, const RawView& s);
Event svd(const Queue& queue, const RawView& a, const RawView& u, const RawView& s, const RawView& vt);

}  // namespace clkit
