#pragma once

#include <harness/parts.hpp>

constexpr size_t short_row = 16, sorted_row = 1024, top_count = 100, coordinates = 32, centre_count = 256;

/// A case, on two matrices of random floats. Where the output holds indices, they are uint32_t, behind any
/// values.
struct Problem {
  using Verify = std::function<clkit::Verdict(const bench::ReadPart&)>;

  std::string name;
  size_t rows, columns;
  const float *x, *y;
  clkit::Buffer<float> device_out;
  Verify verify{};
};

/// Against sums in double, or the standard library.
Problem::Verify check_of(const Problem& problem);
