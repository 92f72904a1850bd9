// What the kernels for matrices of up to 32 x 32 share. A matrix is padded with the identity to
// SIZE x SIZE, and inverted in one launch.
//
// The exact test for singularity needs a's transpose. These kernels have a cheap upper bound instead,
// the largest |a| times the sum of |inverse|, and leave only the few matrices above it to `judge`.
#pragma once

#include <clkit/algo/invert/pivoting.h>

#define SMALL_PARAMETERS                                                                          \
  uint n, ulong matrices, global const T *restrict a, ulong a_offset, global T *restrict inverse, \
      ulong inverse_offset, global uint *status, ulong status_offset, global T *pivots

CLKIT_INLINE uint is_suspect(T largest_element, T inverse_sum) {
  return !(largest_element * inverse_sum < SINGULAR_SENSITIVITY);
}
