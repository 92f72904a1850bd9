#pragma once

#include <harness/opencl.hpp>

using bench::pick;

enum class Kind { lu, cholesky, qr, least_squares, eigh, svd };

/// As LAPACK leaves them, by columns. What a kind does not have stays empty.
template <class T>
struct Results {
  std::vector<T> matrix;  // the factors, the eigenvectors, or u; for least squares, x at its start
  std::vector<T> values, vt;
  std::vector<int> pivots;  // from 1
};

/// Random m x n matrices, stored by columns. The library gets them by rows. Only least squares has m > n, and
/// a b.
template <class T>
struct Problem {
  /// For a seeded sample of the matrices: whether the results do to a random vector what the matrix does.
  clkit::Verdict verify(const Results<T>& results) const;

  Kind kind;
  size_t m, n, count;
  std::vector<T> a, b;
};
