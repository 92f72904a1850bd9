#pragma once

#include <harness/opencl.hpp>

/// Random n x n matrices. A column-major peer sees their transposes, and its inverses come back transposed
/// too.
struct Matrices {
  /// For a seeded sample of the matrices: whether a undoes what its inverse does to a random vector.
  clkit::Verdict verify(const std::vector<float>& inverses) const;

  size_t n, count;
  std::vector<float> a;
};
