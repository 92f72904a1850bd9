// The product on the host, against which every step is checked.
#pragma once

#include <clkit/sample.hpp>
#include <clkit/sample/rounded_sum.hpp>

template <class Real>
class Reference {
 public:
  Reference(const clkit::Sample& sample, const clkit::HostArray<Real>& a, const clkit::HostArray<Real>& b) {
    const size_t m = a.shape[0], k = a.shape[1], n = b.shape[1];
    constexpr size_t multiply_adds = 20'000'000;  // about half a second

    for (size_t position : sample.spot_checks({m, n}, 1000 + multiply_adds / (k + 1))) {
      clkit::RoundedSum<Real> sum;
      for (size_t depth = 0; depth < k; ++depth)
        sum.add_product(a.values[position / n * k + depth], b.values[depth * n + position % n]);
      results_.push_back({position, sum.value(), sum.allowed_error(), sum.is_finite()});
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
    bool finite;
  };

  std::vector<Result> results_;
};
