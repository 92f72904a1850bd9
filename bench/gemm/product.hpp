#pragma once

#include <harness/opencl.hpp>

/// c = a * b, row-major, on random data.
struct Product {
  Product(bench::Bench& bench, size_t rows, size_t columns, size_t depth);

  /// Compares a seeded sample of the results, with the corners, against sums in double precision.
  clkit::Verdict verify(const std::vector<float>& result) const;

  size_t m, n, k;
  std::vector<float> a, b;
  clkit::Buffer<float> device_a, device_b, device_c;
};
