#pragma once

#include <harness/parts.hpp>

#include <cmath>
#include <limits>

/// y = a * x, or with a's transpose, for a random row-major matrix.
template <class T>
struct Product {
  Product(bench::Bench& bench, size_t row_count, size_t column_count, bool transpose)
      : rows(row_count),
        columns(column_count),
        transposed(transpose),
        a(bench.random().uniform<T>(rows * columns)),
        x(bench.random().uniform<T>(transposed ? rows : columns)),
        device_a(bench.queue().upload(a)),
        device_x(bench.queue().upload(x)),
        device_out(bench::output<T>(bench.queue(), transposed ? columns : rows)) {}

  /// Compares a seeded sample of the results against sums in higher precision.
  clkit::Verdict verify(const bench::ReadPart& read) const {
    const std::vector<T> y = bench::read_part<T>(read, 0, device_out.size());
    clkit::Comparison comparison;
    for (const size_t i : bench::some_places(y.size(), std::min<size_t>(y.size(), 60))) {
      long double sum = 0, magnitude = 0;
      for (size_t j = 0; j < x.size(); ++j) {
        const long double term = 1.0L * a[transposed ? j * columns + i : i * columns + j] * x[j];
        sum += term;
        magnitude += std::fabs(term);
      }
      comparison.add(i, y[i], sum, 4 * std::numeric_limits<T>::epsilon() * magnitude);
    }
    return comparison;
  }

  size_t rows, columns;
  bool transposed;
  std::vector<T> a, x;
  clkit::Buffer<T> device_a, device_x, device_out;
};
