#pragma once

#include <harness/parts.hpp>

/// A random square picture of floats, convolved both ways with the same random taps.
struct Filtering {
  static constexpr int radius = 8, tap_count = 2 * radius + 1;

  Filtering(bench::Bench& bench, int length);

  /// Compares a seeded sample of the results, edges included, against sums in double precision.
  clkit::Verdict verify(const bench::ReadPart& read) const;

  int side;
  std::vector<float> in, taps;
  clkit::Buffer<float> device_out;
};
