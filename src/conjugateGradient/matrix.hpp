// What the host knows and does about the matrix.
#pragma once

#include <clkit/io/matrix_market.hpp>

/// The seven-point Laplacian on a cube of side^3 points, with zeros around it.
clkit::SparseMatrix laplacian(size_t side);

/// The entry at this place, or 0.
double entry(const clkit::SparseMatrix& a, size_t row, size_t column);

/// Throws InputError unless the matrix is square and symmetric, and has something in every row.
void require_solvable(const clkit::SparseMatrix& a, const std::string& name);

struct HostProduct {
  std::vector<double> sums, magnitudes;  // of each row's terms
};

HostProduct multiply_on_host(const clkit::SparseMatrix& a, const std::vector<double>& x);
