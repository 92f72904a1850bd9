#include "problem.hpp"

#include <cfloat>
#include <cmath>

Matrix load_matrix(const std::string& path) {
  Matrix matrix = clkit::load_npy<clkit::half>(path, /*table_axes*/ 2);
  if (matrix.shape.size() == 2) return matrix;
  throw clkit::InputError(
      clkit::concat(path, " has the shape ", clkit::describe(matrix.shape), ", but a matrix has two axes"));
}

Matrix random_matrix(clkit::Random& random, size_t rows, size_t columns) {
  return {{rows, columns}, random.uniform<clkit::half>(clkit::element_count({rows, columns}))};
}

Expected::Expected(const clkit::Sample& sample, const Matrix& a, const Matrix& b) {
  const size_t k = a.shape[1], n = b.shape[1];
  positions_ = sample.spot_checks({a.shape[0], n}, 500 + 10'000'000 / (k + 1));
  for (const size_t position : positions_) {
    const size_t row = position / n, column = position % n;
    double sum = 0, largest = 0;
    for (size_t i = 0; i < k; ++i) {
      sum += double{a.values[row * k + i]} * b.values[i * n + column];
      largest = std::max(largest, std::fabs(sum));
    }
    // The product of two halves is exact in a float, so only the k additions round. Tensor cores
    // truncate, which may cost a whole unit of the largest sum of neighbouring terms.
    sums_.push_back(sum);
    allowed_errors_.push_back(k * FLT_EPSILON * 2 * largest);
  }
}

clkit::Verdict Expected::compare(const std::vector<float>& c) const {
  clkit::Comparison comparison;
  for (size_t i = 0; i < positions_.size(); ++i) {
    if (std::isfinite(sums_[i])) {
      comparison.add(positions_[i], c[positions_[i]], sums_[i], allowed_errors_[i]);
    } else {
      comparison.add_undefined(positions_[i], c[positions_[i]]);
    }
  }
  return comparison;
}
