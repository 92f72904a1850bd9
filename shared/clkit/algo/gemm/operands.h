// What the kernels of a plain product share.
#pragma once

#include <clkit/algo/gemm/problem.h>

// An element of a or b by its place in the product, however the matrix is stored.
#define A_INDEX(row, depth) \
  (TRANSPOSE_A ? (size_t)(depth)*a_leading + (row) : (size_t)(row)*a_leading + (depth))
#define B_INDEX(depth, column) \
  (TRANSPOSE_B ? (size_t)(column)*b_leading + (depth) : (size_t)(depth)*b_leading + (column))

// With a beta of 0, c may hold NaN, and must not be read.
CLKIT_INLINE void store_result(global T* c, T sum, T alpha, T beta) {
  *c = beta == 0 ? alpha * sum : alpha * sum + beta * *c;
}
