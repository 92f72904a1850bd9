// The check on the host: an inverse must undo what its matrix does to a random vector.
#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

/// left * (right * probe), and the largest sum of its terms' magnitudes.
template <class Real>
std::pair<std::vector<double>, double> round_trip(const Real* left, const Real* right,
                                                  const std::vector<double>& probe) {
  const size_t n = probe.size();
  std::vector<double> values = probe, magnitudes(n, 1);
  for (const Real* matrix : {right, left}) {
    std::vector<double> next(n), next_magnitudes(n);
    for (size_t row = 0; row < n; ++row) {
      for (size_t i = 0; i < n; ++i) {
        next[row] += matrix[row * n + i] * values[i];
        next_magnitudes[row] += std::fabs(matrix[row * n + i]) * magnitudes[i];
      }
    }
    values = std::move(next), magnitudes = std::move(next_magnitudes);
  }
  return {values, *std::max_element(magnitudes.begin(), magnitudes.end())};
}

/// Elimination keeps the residual small on one side only: inverse * a after row operations, and
/// a * inverse after column operations. The other may be larger by the condition number.
enum class Side { inverse_first, inverse_second };

template <class Real>
clkit::Verdict check_inverses(size_t n, const std::vector<Real>& a, const std::vector<Real>& inverses,
                              Side side) {
  const std::vector<double> probe = clkit::Random(n).uniform<double>(n);
  clkit::Comparison comparison;
  for (size_t start = 0; start < a.size(); start += n * n) {
    const Real *matrix = &a[start], *inverse = &inverses[start];
    const auto [back, magnitude] =
        side == Side::inverse_first ? round_trip(inverse, matrix, probe) : round_trip(matrix, inverse, probe);
    // Each term has been through n roundings, of either sign.
    const double allowed = 4 * std::sqrt(n) * std::numeric_limits<Real>::epsilon() * magnitude;
    for (size_t i = 0; i < n; ++i)
      comparison.add(start / n + i, back[i], probe[i], std::isfinite(allowed) ? allowed : 0);
  }
  return comparison;
}
