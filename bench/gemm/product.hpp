#pragma once

#include <harness/opencl.hpp>

#include <clkit/algo/gemm/gemm.hpp>

#include <cmath>
#include <limits>

struct Sides {
  size_t m, n, k;
};

/// c = a * b, row-major, on random data.
template <class T>
struct Product : Sides {
  /// What the sums are made in.
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;

  Product(bench::Bench& bench, Sides sides, const clkit::GemmOptions& chosen)
      : Sides(sides),
        options(chosen),
        a(bench.random().uniform<T>(options.batch * m * k)),
        b(bench.random().uniform<T>(options.batch * k * n)),
        device_a(bench.queue().upload(a)),
        device_b(bench.queue().upload(b)),
        device_c(bench::output<T>(bench.queue(), options.batch * m * n)) {
    for (const size_t corner : {size_t{0}, n - 1, device_c.size() - n, device_c.size() - 1})
      add_sample(corner);
    while (samples.size() < 500 + 2'000'000 / (k + 100)) add_sample(bench.random().below(device_c.size()));
  }

  size_t lda() const { return options.transpose_a ? m : k; }
  size_t ldb() const { return options.transpose_b ? k : n; }

  /// Compares the samples, and notes their error.
  template <class Result>
  clkit::Verdict verify(const std::vector<Result>& result) const {
    clkit::Comparison each;
    double squared_error = 0, squared_size = 0;
    for (const Sample& sample : samples) {
      // Roundings of either sign mostly cancel. Inputs cut to tf32 would be far outside this.
      each.add(sample.at, result[sample.at], sample.sum,
               4 * std::numeric_limits<Real>::epsilon() * sample.magnitude);
      squared_error += std::pow(result[sample.at] - sample.sum, 2);
      squared_size += sample.sum * sample.sum;
    }
    errors.push_back(std::sqrt(squared_error / squared_size));
    if (std::is_same_v<T, Real> && options.precision == clkit::Precision::fp32) return each;
    // About twice what rounding the results, or for tf32 the inputs, explains.
    const double allowed = std::is_same_v<T, clkit::bfloat16>             ? 4e-3
                           : options.precision == clkit::Precision::split ? 3e-6
                                                                          : 5e-4;
    return {errors.back() <= allowed, clkit::format("relative error %.2g", errors.back())};
  }

  clkit::GemmOptions options;
  std::vector<T> a, b;
  clkit::Buffer<T> device_a, device_b, device_c;
  mutable std::vector<double> errors;  // of each contender, the library first
  mutable size_t cublas_place = 0;     // among them, if it ran

 private:
  struct Sample {
    size_t at;
    double sum, magnitude;
  };

  void add_sample(size_t at) {
    const size_t matrix = at / (m * n), row = at / n % m, column = at % n;
    long double sum = 0;
    double magnitude = 0;
    for (size_t depth = 0; depth < k; ++depth) {
      const double term = 1.0 *
                          a[matrix * m * k + (options.transpose_a ? depth * m + row : row * k + depth)] *
                          b[matrix * k * n + (options.transpose_b ? column * k + depth : depth * n + column)];
      sum += term;
      magnitude += std::fabs(term);
    }
    samples.push_back({at, static_cast<double>(sum), magnitude});
  }

  std::vector<Sample> samples;
};
