#include "problem.hpp"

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
    clkit::RoundedSum<float>& sum = sums_.emplace_back();
    for (size_t i = 0; i < k; ++i) sum.add_product(a.values[row * k + i], b.values[i * n + column]);
  }
}

clkit::Verdict Expected::compare(const std::vector<float>& c, bool on_tensor_cores) const {
  clkit::Comparison comparison;
  for (size_t i = 0; i < positions_.size(); ++i) {
    const clkit::RoundedSum<float>& sum = sums_[i];
    if (sum.is_finite()) {
      comparison.add(positions_[i], c[positions_[i]], sum.value(),
                     on_tensor_cores ? sum.allowed_error_if_truncated() : sum.allowed_error());
    } else {
      comparison.add_undefined(positions_[i], c[positions_[i]]);
    }
  }
  return comparison;
}
