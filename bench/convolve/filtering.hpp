#pragma once

#include <harness/parts.hpp>

/// A random picture of floats, convolved both ways with the same random taps.
struct Filtering {
  /// Those that the loop on the host is compiled for.
  static constexpr int radii[] = {1, 2, 3, 5, 8, 13, 21, 40};

  Filtering(bench::Bench& bench, const clkit::Shape& sides, int reach);

  /// Compares a seeded sample of the results, edges included, against sums in double precision.
  clkit::Verdict verify(const bench::ReadPart& read) const;

  int rows, columns, radius, tap_count;
  std::vector<float> in, taps;
  clkit::Buffer<float> device_out;
};
