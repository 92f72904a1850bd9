#pragma once

#include <harness/parts.hpp>

/// A random row-major matrix, to be transposed out of place.
struct Matrix {
  Matrix(bench::Bench& bench, size_t row_count, size_t column_count)
      : rows(row_count),
        columns(column_count),
        in(bench.random().uniform<float>(rows * columns)),
        device_in(bench.queue().upload(in)),
        device_out(bench::output<float>(bench.queue(), in.size())) {}

  /// Compares a seeded sample of the result's rows. A plain copy has them untransposed.
  clkit::Verdict verify(const bench::ReadPart& read, bool only_copied = false) const {
    clkit::Comparison comparison;
    for (const size_t column : bench::some_places(columns, 30)) {
      const std::vector<float> got = bench::read_part<float>(read, column * rows, rows);
      for (size_t row = 0; row < rows; ++row) {
        const size_t at = column * rows + row;
        comparison.add(at, got[row], in[only_copied ? at : row * columns + column]);
      }
    }
    return comparison;
  }

  size_t rows, columns;
  std::vector<float> in;
  clkit::Buffer<float> device_in, device_out;
};
