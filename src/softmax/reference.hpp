#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>

/// Compares one row of results with its softmax in double precision. `first` is the row's place, for the
/// report.
inline void compare_row(clkit::Comparison& comparison, size_t first, const float* in, const float* got,
                        size_t columns) {
  const double top = *std::max_element(in, in + columns);
  double sum = 0;
  for (size_t i = 0; i < columns; ++i) sum += std::exp(in[i] - top);
  for (size_t i = 0; i < columns; ++i) {
    const double expected = std::exp(in[i] - top) / sum;
    // In roundings: a few exp() of 3 ulps, the subtraction that they magnify, and a sum from left to right.
    const double roundings = 40 + 2 * std::min(top - in[i], 104.0) + columns;
    if (std::isnan(expected)) {
      comparison.add_undefined(first + i, got[i]);
    } else {
      comparison.add(first + i, got[i], expected, roundings * 0x1p-24 * expected + 0x1p-125);
    }
  }
}
