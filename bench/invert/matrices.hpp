#pragma once

#include <harness/opencl.hpp>

#include <cmath>
#include <limits>

/// Random n x n matrices. A column-major peer sees their transposes, and its inverses come back transposed
/// too.
template <class T>
struct Matrices {
  /// For a seeded sample of the matrices: whether a undoes what its inverse does to a random vector.
  clkit::Verdict verify(const std::vector<T>& inverses) const {
    const std::vector<double> probe = clkit::Random(2).uniform<double>(n);
    clkit::Comparison comparison;
    for (size_t matrix = 0; matrix < count; matrix += 1 + (count - 1 - matrix) / 200) {
      const T *inverse = &inverses[matrix * n * n], *original = &a[matrix * n * n];
      std::vector<double> x(n), back(n);
      for (size_t row = 0; row < n; ++row) {
        for (size_t i = 0; i < n; ++i) x[row] += inverse[row * n + i] * probe[i];
      }
      for (size_t row = 0; row < n; ++row) {
        for (size_t i = 0; i < n; ++i) back[row] += original[row * n + i] * x[i];
        comparison.add(matrix * n + row, back[row], probe[row],
                       16 * std::sqrt(n) * std::numeric_limits<T>::epsilon());
      }
    }
    return comparison;
  }

  size_t n, count;
  std::vector<T> a;
};
