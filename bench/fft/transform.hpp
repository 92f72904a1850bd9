#pragma once

#include <harness/parts.hpp>

#include <complex>

/// Forward transforms of `batch` random arrays of rows x columns, out of place. One row makes them 1-D.
struct Transform {
  Transform(bench::Bench& bench, size_t array_count, size_t row_count, size_t column_count, bool real);

  /// Compares a seeded sample of the results with the definition, in double precision.
  clkit::Verdict verify(const bench::ReadPart& read) const;

  /// For the libraries that take a rank and its lengths.
  std::vector<int> lengths() const {
    return rows == 1 ? std::vector<int>{int(columns)} : std::vector<int>{int(rows), int(columns)};
  }

  size_t batch, rows, columns;
  bool is_real;
  size_t results_in_row = is_real ? columns / 2 + 1 : columns;
  std::vector<float> in;  // unless it is real, real and imaginary parts in turn
  clkit::Buffer<float> device_in;
  clkit::Buffer<clkit::float2> device_out;
  std::vector<std::pair<size_t, std::complex<double>>> expected;
};
