#pragma once

#include <harness/parts.hpp>

#include <complex>
#include <limits>

/// Forward transforms of `batch` random arrays, out of place, in the precision of T.
template <class T>
struct Transform {
  using Exact = std::complex<long double>;

  Transform(bench::Bench& bench, size_t array_count, const clkit::Shape& sides, bool real)
      : batch(array_count),
        points(clkit::element_count(sides)),
        columns(sides.back()),
        lengths(sides.begin(), sides.end()),
        is_real(real),
        in(bench.random().uniform<T>((real ? 1 : 2) * batch * points)),
        device_in(bench.queue().upload(in)),
        device_out(bench::output<std::complex<T>>(bench.queue(), batch * rows * results_in_row)) {
    for (const size_t line : bench::some_places(batch * rows, 3)) {
      const std::vector<Exact> sums = sums_over_rows(line);
      for (const size_t k : bench::some_places(results_in_row, 1 + 20000 / (columns + 1000))) {
        Exact sum = 0;
        for (size_t j = 0; j < columns; ++j) sum += sums[j] * root(j * k, columns);
        expected.emplace_back(line * results_in_row + k, sum);
      }
    }
  }

  /// Compares a seeded sample of the results with the definition.
  clkit::Verdict verify(const bench::ReadPart& read) const {
    const double allowed = std::numeric_limits<T>::epsilon() * (4 + std::log2(points)) * std::sqrt(points);
    clkit::Comparison comparison;
    for (const auto& [at, value] : expected) {
      const std::complex<T> got = bench::read_part<std::complex<T>>(read, at, 1)[0];
      comparison.add(at, got.real(), value.real(), allowed);
      comparison.add(at, got.imag(), value.imag(), allowed);
    }
    return comparison;
  }

  size_t batch, points, columns, rows = points / columns;
  std::vector<int> lengths;
  bool is_real;
  size_t results_in_row = is_real ? columns / 2 + 1 : columns;
  std::vector<T> in;  // unless it is real, real and imaginary parts in turn
  clkit::Buffer<T> device_in;
  clkit::Buffer<std::complex<T>> device_out;

 private:
  static Exact root(size_t step, size_t steps) { return std::polar(1.0, -2 * M_PI * (step % steps) / steps); }

  /// One line of the transform along every axis but the last.
  std::vector<Exact> sums_over_rows(size_t line) const {
    std::vector<Exact> sums(columns);
    const T* next = &in[line / rows * (in.size() / batch)];
    for (size_t row = 0; row < rows; ++row) {
      Exact factor = 1;
      for (size_t axis = lengths.size() - 1, j = row, k = line; axis-- > 0;
           j /= lengths[axis], k /= lengths[axis])
        factor *= root(j % lengths[axis] * (k % lengths[axis]), lengths[axis]);
      for (Exact& sum : sums) {
        sum += factor * Exact(next[0], is_real ? 0 : next[1]);
        next += is_real ? 1 : 2;
      }
    }
    return sums;
  }

  std::vector<std::pair<size_t, Exact>> expected;
};
