#pragma once

#include <harness/parts.hpp>

/// Where a square matrix has its entries, in compressed sparse row form.
struct Pattern {
  size_t rows() const { return row_starts.size() - 1; }

  std::vector<uint32_t> row_starts = {0}, columns;
};

/// y = a * x, with random values and x.
struct SparseProduct : Pattern {
  SparseProduct(bench::Bench& bench, Pattern pattern);

  /// Compares runs of results, the longest row's among them, against sums in double precision.
  clkit::Verdict verify(const bench::ReadPart& read) const;

  std::vector<float> values, x;
  size_t longest_row = 0;
  clkit::Buffer<float> device_out;
};
