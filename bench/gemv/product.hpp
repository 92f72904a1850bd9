#pragma once

#include <harness/parts.hpp>

/// y = a * x, or with a's transpose, for a random row-major matrix of side x side.
struct Product {
  Product(bench::Bench& bench, size_t length);

  /// Compares a seeded sample of the results against sums in double precision.
  clkit::Verdict verify(const bench::ReadPart& read) const;

  size_t side;
  bool transposed = false;
  std::vector<float> a, x;
  clkit::Buffer<float> device_a, device_x, device_out;
};
