#pragma once

#include <harness/parts.hpp>

/// Random row-major matrices, to be transposed out of place.
struct Matrix {
  Matrix(bench::Bench& bench, const clkit::Shape& sides)
      : batch(sides[0]),
        rows(sides[1]),
        columns(sides[2]),
        in(bench.random().uniform<float>(batch * rows * columns)),
        device_in(bench.queue().upload(in)),
        device_out(bench::output<float>(bench.queue(), in.size())) {}

  /// Compares a seeded sample of the result's rows. A plain copy has them untransposed.
  clkit::Verdict verify(const bench::ReadPart& read, bool only_copied = false) const {
    clkit::Comparison comparison;
    for (const size_t line : bench::some_places(batch * columns, 30)) {
      const std::vector<float> got = bench::read_part<float>(read, line * rows, rows);
      for (size_t row = 0; row < rows; ++row) {
        const size_t at = line * rows + row, from = (line / columns * rows + row) * columns + line % columns;
        comparison.add(at, got[row], in[only_copied ? at : from]);
      }
    }
    return comparison;
  }

  size_t batch, rows, columns;
  std::vector<float> in;
  clkit::Buffer<float> device_in, device_out;
};
