#include "matrix.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

using clkit::SparseMatrix;

SparseMatrix laplacian(size_t side) {
  constexpr size_t longest_side = 849;
  if (side > longest_side) {
    throw clkit::InputError(
        clkit::concat("--size is the side of a cube, and 32-bit indices allow at most ", longest_side));
  }
  SparseMatrix a;
  a.rows = a.columns = side * side * side;
  const auto add = [&](size_t column, double value) {
    a.column_indices.push_back(column);
    a.values.push_back(value);
  };
  for (size_t row = 0; row < a.rows; ++row) {
    for (const size_t step : {side * side, side, size_t{1}}) {
      if (row / step % side > 0) add(row - step, -1);
    }
    add(row, 6);
    for (const size_t step : {size_t{1}, side, side * side}) {
      if (row / step % side < side - 1) add(row + step, -1);
    }
    a.row_starts.push_back(a.values.size());
  }
  return a;
}

double entry(const SparseMatrix& a, size_t row, size_t column) {
  const auto columns = a.column_indices.begin(), end = columns + a.row_starts[row + 1];
  const auto found = std::lower_bound(columns + a.row_starts[row], end, column);
  return found != end && *found == column ? a.values[found - columns] : 0;
}

void require_solvable(const SparseMatrix& a, const std::string& name) {
  const auto refuse = [&](const auto&... cause) {
    throw clkit::InputError(clkit::concat(name, ": ", cause...));
  };
  if (a.rows != a.columns || a.rows == 0) {
    refuse("the matrix is ", a.rows, " x ", a.columns, ", but it must be square, with at least one row");
  }
  for (size_t row = 0; row < a.rows; ++row) {
    double largest = 0;
    for (size_t i = a.row_starts[row]; i < a.row_starts[row + 1]; ++i)
      largest = std::max(largest, std::fabs(a.values[i]));
    if (largest == 0)
      refuse("the solver cannot converge: row ", row + 1, " is all zeros, so the matrix is singular");

    for (size_t i = a.row_starts[row]; i < a.row_starts[row + 1]; ++i) {
      const size_t column = a.column_indices[i];
      const double image = entry(a, column, row);
      if (std::fabs(a.values[i] - image) <= 1e-6 * largest) continue;  // a file's digits are rounded
      refuse("the solver cannot converge: the matrix is not symmetric, for (", row + 1, ", ", column + 1,
             ") is ", a.values[i], " and (", column + 1, ", ", row + 1, ") is ", image);
    }
  }
}

HostProduct multiply_on_host(const SparseMatrix& a, const std::vector<double>& x) {
  HostProduct product{std::vector<double>(a.rows), std::vector<double>(a.rows)};
  for (size_t row = 0; row < a.rows; ++row) {
    for (size_t i = a.row_starts[row]; i < a.row_starts[row + 1]; ++i) {
      const double term = a.values[i] * x[a.column_indices[i]];
      product.sums[row] += term;
      product.magnitudes[row] += std::fabs(term);
    }
  }
  return product;
}
