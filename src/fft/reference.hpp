#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cfloat>
#include <complex>

using Complex = std::complex<float>;

/// Results of the transform along the last axis, from its definition, in double precision.
class Reference {
 public:
  Reference(const clkit::Sample& sample, const clkit::HostArray<Complex>& input, bool inverse)
      : length_(input.shape.back()) {
    const size_t n = length_, batch = input.values.size() / n;
    const double scale = inverse ? 1.0 / n : 1;
    std::vector<std::complex<double>> roots(n);
    for (size_t j = 0; j < n; ++j) roots[j] = std::polar(scale, (inverse ? 2 : -2) * M_PI * j / n);

    for (const size_t at : sample.spot_checks({batch, n}, 8 + 50000000 / n)) {
      const size_t k = at % n;
      Result result{at};
      for (size_t j = 0, step = 0; j < n; ++j, step += step + k < n ? k : k - n) {
        const std::complex<double> point = input.values[at - k + j];
        result.value += point * roots[step];
        result.magnitude += scale * (std::fabs(point.real()) + std::fabs(point.imag()));
      }
      results_.push_back(result);
    }
  }

  /// Each term may have been rounded this many times on its way to a result. Terms mostly cancel, so the
  /// numbers that are rounded stay near the transform's largest result, and far below the terms' total.
  clkit::Verdict compare(const std::vector<Complex>& got, double roundings) const {
    std::vector<double> peaks(got.size() / length_);
    for (size_t first = 0; first < got.size(); first += length_) {
      double& peak = peaks[first / length_];
      for (size_t i = first; i < first + length_; ++i)
        peak = std::max(peak, 1.0 * std::fabs(got[i].real()) + std::fabs(got[i].imag()));
    }

    clkit::Comparison comparison;
    for (const auto& [at, value, magnitude] : results_) {
      if (!std::isfinite(magnitude)) {
        comparison.add_undefined(at, 1.0 * got[at].real() + got[at].imag());
        continue;
      }
      const double largest = std::min(magnitude, 2 * peaks[at / length_]);
      const double allowed = roundings * (FLT_EPSILON / 2 * largest + FLT_MIN);
      comparison.add(at, got[at].real(), value.real(), allowed);
      comparison.add(at, got[at].imag(), value.imag(), allowed);
    }
    return comparison;
  }

 private:
  struct Result {
    size_t at;
    std::complex<double> value = 0;
    double magnitude = 0;  // of all its terms together
  };

  size_t length_;
  std::vector<Result> results_;
};
