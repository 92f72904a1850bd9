// The three arrays of an attention, and the check of its result.
#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>

/// q and the result are heads x queries x width. k and v are heads x keys x width.
struct Sizes {
  size_t heads, queries, keys, width;
  bool causal;  // query i sees only the keys up to i

  size_t visible(size_t query) const { return causal ? std::min(query + 1, keys) : keys; }

  /// Of both products, without the pairs that are masked.
  double operations() const {
    double pairs = 0;
    for (size_t query = 0; query < queries; ++query) pairs += visible(query);
    return 4 * pairs * width * heads;
  }
};

struct Problem {
  Sizes sizes;
  std::vector<clkit::half> q, k, v;
};

inline Problem random_problem(clkit::Random& random, const Sizes& sizes) {
  const auto matrices = [&](size_t rows) {
    return random.uniform<clkit::half>(clkit::element_count({sizes.heads, rows, sizes.width}),
                                       clkit::half(-2), clkit::half(2));
  };
  return {sizes, matrices(sizes.queries), matrices(sizes.keys), matrices(sizes.keys)};
}

/// One row of the result, computed on the host in double precision, straight from the definition.
class ExpectedRow {
 public:
  /// `row` counts the queries of all heads.
  ExpectedRow(const Problem& problem, size_t row) : row_(row), elements_(problem.sizes.width) {
    const size_t width = problem.sizes.width, keys = problem.sizes.visible(row % problem.sizes.queries);
    const size_t first = row / problem.sizes.queries * problem.sizes.keys * width;

    std::vector<double> scores(keys), score_sizes(keys);
    for (size_t key = 0; key < keys; ++key) {
      for (size_t i = 0; i < width; ++i) {
        const double term =
            problem.q[row * width + i] / std::sqrt(width) * problem.k[first + key * width + i];
        scores[key] += term;
        score_sizes[key] += std::fabs(term);
      }
    }
    const double top = *std::max_element(scores.begin(), scores.end());
    double total = 0, total_error = 0;
    for (const double score : scores) total += std::exp(score - top);

    for (size_t key = 0; key < keys; ++key) {
      const double weight = std::exp(scores[key] - top) / total;
      // At worst, in floats: the sum that gives a score, exp(), and the sum over the keys.
      const double float_error = weight * 0x1p-24 * (width * score_sizes[key] + 16 + keys);
      const double half_error = std::min(weight, half_rounding(weight * total) / total);
      total_error += float_error;
      for (size_t i = 0; i < width; ++i) {
        const double value = problem.v[first + key * width + i];
        elements_[i].value += weight * value;
        elements_[i].error += float_error * std::fabs(value);
        elements_[i].error_of_half_weights += half_error * std::fabs(value);
      }
    }
    for (Element& element : elements_)
      element.error += total_error * std::fabs(element.value) + half_rounding(element.value);
  }

  size_t row() const { return row_; }

  /// Tensor cores take the weights as halves, which costs a further rounding.
  void compare(clkit::Comparison& comparison, const clkit::half* got, bool on_tensor_cores) const {
    for (size_t i = 0; i < elements_.size(); ++i) {
      const Element& element = elements_[i];
      comparison.add(row_ * elements_.size() + i, got[i], element.value,
                     element.error + (on_tensor_cores ? element.error_of_half_weights : 0));
    }
  }

 private:
  struct Element {
    double value = 0, error = 0, error_of_half_weights = 0;
  };

  static double half_rounding(double value) { return std::max(0x1p-11 * std::fabs(value), 0x1p-25); }

  size_t row_;
  std::vector<Element> elements_;
};
