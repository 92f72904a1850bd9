// The product on the host, against which every step is checked.
#pragma once

#include <clkit/sample.hpp>

#include <cmath>
#include <limits>

template <class Real>
class Reference {
 public:
  Reference(const clkit::Sample& sample, const clkit::HostArray<Real>& a, const clkit::HostArray<Real>& b) {
    const size_t m = a.shape[0], k = a.shape[1], n = b.shape[1];
    constexpr size_t multiply_adds = 20'000'000;  // about half a second
    using Limits = std::numeric_limits<Real>;

    for (size_t position : sample.spot_checks({m, n}, 1000 + multiply_adds / (k + 1))) {
      long double sum = 0, magnitude = 0, furthest = 0;
      for (size_t depth = 0; depth < k; ++depth) {
        const long double term =
            static_cast<long double>(a.values[position / n * k + depth]) * b.values[depth * n + position % n];
        sum += term;
        magnitude += std::fabs(term);
        furthest = std::fmax(furthest, std::fabs(sum));
      }
      // Each product and each of the k additions rounds by up to half a unit. A sum of neighbouring
      // terms is at most twice the furthest that the running sum gets. Tiny products may become 0.
      const double allowed = (magnitude / 2 + k * furthest) * Limits::epsilon() + k * Limits::min();
      results_.push_back({position, static_cast<double>(sum), allowed, magnitude <= Limits::max()});
    }
  }

  clkit::Verdict compare(const std::vector<Real>& c) const {
    clkit::Comparison comparison;
    for (const Result& result : results_) {
      const Real got = c[result.position];
      if (result.finite || (std::isfinite(result.sum) && std::isfinite(got))) {
        comparison.add(result.position, got, result.sum, result.allowed);
      } else {
        comparison.add_undefined(result.position, got);
      }
    }
    return comparison;
  }

 private:
  struct Result {
    size_t position;
    double sum, allowed;
    bool finite;  // no input is NaN or infinite, and no partial sum can overflow
  };

  std::vector<Result> results_;
};
