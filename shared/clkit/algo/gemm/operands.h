// What the kernels of a plain product share: their parameters, and the last step of each result.
#pragma once

// A matrix is a buffer, an offset into it, the step between stored rows and the step between the
// matrices of a batch.
#define MATRIX(qualifier, name) \
  global qualifier T *name, ulong name##_offset, uint name##_leading, ulong name##_stride

#define PRODUCT_PARAMETERS \
  uint m, uint n, uint k, T alpha, T beta, MATRIX(const, a), MATRIX(const, b), MATRIX(, c)

#define MATRIX_OF_BATCH(name, index) (name + name##_offset + (index)*name##_stride)

// An element of a or b by its place in the product, however the matrix is stored.
#define A_INDEX(row, depth) \
  (TRANSPOSE_A ? (size_t)(depth)*a_leading + (row) : (size_t)(row)*a_leading + (depth))
#define B_INDEX(depth, column) \
  (TRANSPOSE_B ? (size_t)(column)*b_leading + (depth) : (size_t)(depth)*b_leading + (column))

// With a beta of 0, c may hold NaN, and must not be read.
CLKIT_INLINE void store_result(global T* c, T sum, T alpha, T beta) {
  *c = beta == 0 ? alpha * sum : alpha * sum + beta * *c;
}

CLKIT_INLINE uint divide_up(uint count, uint step) { return (count + step - 1) / step; }
