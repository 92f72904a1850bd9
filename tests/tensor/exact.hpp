// Products of small whole numbers, whose sums are exact in every precision and in any order.
#pragma once

#include "support.hpp"

#include <clkit/algo/gemm/gemm.hpp>

#include <cmath>

namespace test {

struct Case {
  size_t m, n, k;
  clkit::GemmOptions options{};
  /// Rows, matrices and the start in the buffer are at multiples of `step` elements, with `gap` more
  /// steps before each.
  size_t step = 8, gap = 0;
};

/// A batch of matrices. What lies between and around them is `filler`.
template <class T>
struct Stored {
  Stored(const Case& c, size_t rows, size_t columns, bool is_transposed, bool shared, float filler)
      : transposed(is_transposed),
        start(c.gap * c.step),
        leading(clkit::round_up(transposed ? rows : columns, c.step) + start),
        stride(shared ? 0 : (transposed ? columns : rows) * leading + start),
        values(start + c.options.batch * ((transposed ? columns : rows) * leading + start), T(filler)) {
    clkit::Random random(rows * 4099 + columns + transposed);
    for (size_t matrix = 0; matrix < c.options.batch; ++matrix) {
      for (size_t i = 0; i < rows * columns; ++i)
        at(matrix, i / columns, i % columns) = T(random.below(9) - 4.0f);
    }
  }

  T& at(size_t matrix, size_t row, size_t column) {
    return values[start + matrix * stride + (transposed ? column * leading + row : row * leading + column)];
  }
  /// One matrix, dense and row-major.
  std::vector<int> numbers(size_t matrix, size_t rows, size_t columns) {
    std::vector<int> dense(rows * columns);
    for (size_t i = 0; i < dense.size(); ++i) dense[i] = at(matrix, i / columns, i % columns);
    return dense;
  }
  clkit::Buffer<T> upload() const { return queue().upload(values).slice(start, values.size() - start); }

  bool transposed;
  size_t start, leading, stride;
  std::vector<T> values;
};

std::vector<int> whole_product(const std::vector<int>& a, const std::vector<int>& b, size_t m, size_t n,
                               size_t k);
std::string describe(const Case& c);

/// Whether `multiply(c, a, b, c)` gives exactly the product, rounded once, and changes nothing else.
/// The filler of a and b is NaN, so that a stray read shows.
template <class In, class Out, class Multiply>
testing::AssertionResult is_exact(Case c, Multiply multiply) {
  clkit::GemmOptions& options = c.options;
  Stored<In> a(c, c.m, c.k, options.transpose_a, options.stride_a == 0u, NAN);
  Stored<In> b(c, c.k, c.n, options.transpose_b, options.stride_b == 0u, NAN);
  Stored<Out> before(c, c.m, c.n, false, false, 77), expected = before;
  for (size_t matrix = 0; matrix < options.batch; ++matrix) {
    const std::vector<int> sums =
        whole_product(a.numbers(matrix, c.m, c.k), b.numbers(matrix, c.k, c.n), c.m, c.n, c.k);
    for (size_t i = 0; i < sums.size(); ++i) {
      Out& old = before.at(matrix, i / c.n, i % c.n);
      expected.at(matrix, i / c.n, i % c.n) = Out(options.alpha * sums[i] + options.beta * old);
      if (options.beta == 0) old = Out(NAN);
    }
  }

  std::tie(options.lda, options.ldb, options.ldc) = std::tuple(a.leading, b.leading, before.leading);
  std::tie(options.stride_a, options.stride_b, options.stride_c) =
      std::tuple(a.stride, b.stride, before.stride);
  const clkit::Buffer<Out> result = before.upload();
  multiply(c, a.upload(), b.upload(), result);
  return passes(clkit::compare(queue().download(result.whole()), expected.values)) << " for " << describe(c);
}

template <class In, class Out = In>
testing::AssertionResult is_exact(const Case& one) {
  return is_exact<In, Out>(one, [](const Case& c, const auto& a, const auto& b, const auto& result) {
    clkit::gemm(queue(), c.m, c.n, c.k, a, b, result, c.options);
  });
}

/// Options for transposes written as in BLAS: "NN", "NT", "TN" or "TT".
clkit::GemmOptions options_for(const std::string& transposes,
                               clkit::Precision precision = clkit::Precision::fp32);

/// Seeded cases with sides from `least` to `least + 300`, and every mix of alpha, beta, gaps, batches
/// and shared operands.
std::vector<Case> varied_cases(const clkit::GemmOptions& options, size_t step, size_t count,
                               size_t least = 1);

}  // namespace test
