#pragma once

#include <harness/opencl.hpp>

#include <clkit/algo/gemm/gemm.hpp>

#include <cmath>

/// c = a * b, row-major, on random data.
template <class T>
struct TensorProduct {
  /// `tolerance` bounds the error of all the results together, relative to their size.
  TensorProduct(clkit::Random& random, const clkit::Shape& sides, clkit::Precision mode, double most_error)
      : m(sides[0]),
        n(sides[1]),
        k(sides[2]),
        precision(mode),
        tolerance(most_error),
        a(random.uniform<T>(m * k)),
        b(random.uniform<T>(k * n)) {
    // Every crossing of some rows and columns, the outermost among them.
    for (size_t i = 0; i < 24; ++i) {
      const size_t column = i < 2 ? i * (n - 1) : random.below(n);
      std::vector<double> down(k);
      for (size_t depth = 0; depth < k; ++depth) down[depth] = b[depth * n + column];
      for (size_t j = 0; j < 24; ++j) {
        const size_t row = j < 2 ? j * (m - 1) : random.below(m);
        long double sum = 0;
        for (size_t depth = 0; depth < k; ++depth) sum += a[row * k + depth] * down[depth];
        samples.emplace_back(row * n + column, sum);
      }
    }
  }

  /// Compares the samples, and notes the error.
  template <class Result>
  clkit::Verdict verify(const std::vector<Result>& result) const {
    double squared_error = 0, squared_size = 0;
    for (const auto& [at, expected] : samples) {
      squared_error += std::pow(result[at] - expected, 2);
      squared_size += expected * expected;
    }
    errors.push_back(std::sqrt(squared_error / squared_size));
    return {errors.back() <= tolerance, clkit::format("relative error %.2g", errors.back())};
  }

  size_t m, n, k;
  clkit::Precision precision;
  double tolerance;
  std::vector<T> a, b;
  std::vector<std::pair<size_t, double>> samples;
  mutable std::vector<double> errors;  // of each contender, the library first
  mutable bool met_cublas = false;     // if so, the last error is its own
};
