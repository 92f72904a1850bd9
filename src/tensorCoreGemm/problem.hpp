// The two matrices, from files or at random, and the check of their product.
#pragma once

#include <clkit/sample.hpp>
#include <clkit/sample/rounded_sum.hpp>

#include <algorithm>

using Matrix = clkit::HostArray<clkit::half>;

/// Reads a .npy file of two axes. Other types than float16 are rounded, with a notice.
Matrix load_matrix(const std::string& path);
Matrix random_matrix(clkit::Random& random, size_t rows, size_t columns);

/// The matrix in the top left corner of one with these sides: cut off, or filled up with zeros.
template <class T>
std::vector<T> resized(const clkit::HostArray<T>& matrix, size_t rows, size_t columns) {
  std::vector<T> values(clkit::element_count({rows, columns}));
  for (size_t row = 0; row < std::min(rows, matrix.shape[0]); ++row) {
    std::copy_n(matrix.values.begin() + row * matrix.shape[1], std::min(columns, matrix.shape[1]),
                values.begin() + row * columns);
  }
  return values;
}

/// Some results of a * b, summed on the host in double precision.
class Expected {
 public:
  Expected(const clkit::Sample& sample, const Matrix& a, const Matrix& b);
  clkit::Verdict compare(const std::vector<float>& c, bool on_tensor_cores) const;

 private:
  std::vector<size_t> positions_;
  std::vector<clkit::RoundedSum<float>> sums_;
};
