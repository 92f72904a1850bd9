// Sparse matrices in the Matrix Market exchange format (.mtx).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clkit {

/// A sparse matrix on the host, in compressed sparse row form. Row i has the entries from
/// row_starts[i] up to row_starts[i + 1], in the order of their columns. Indices count from 0.
struct SparseMatrix {
  size_t rows = 0, columns = 0;
  std::vector<uint32_t> row_starts = {0}, column_indices;
  std::vector<double> values;
};

/// Reads a real, integer or pattern matrix, as coordinates or as a dense array. A symmetric or
/// skew-symmetric one gets both of its triangles, a pattern's entries are 1, and entries in the same
/// place add up. The file may be gzipped. Every failure is an InputError that names the file, the line and
/// the cause.
SparseMatrix load_matrix_market(const std::string& path);

}  // namespace clkit
