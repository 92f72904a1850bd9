// What the gemv kernels share. Each of the `outputs` is a sum of `terms` products. A group makes `block`
// outputs from one part of the terms, and each part writes its own row of y.
//
// dot_rows takes an output from each row of a. add_rows, for a transposed a, takes one from each column.
#pragma once

#include <clkit/cl/typed_lanes.h>

#define PRODUCT                                                                                       \
  global const T *restrict a, ulong a_offset, ulong lda, global const T *restrict x, ulong x_offset,  \
      global T *restrict y, ulong y_offset, ulong outputs, ulong terms, uint block, uint part_length, \
      T alpha, T beta

// Moves the pointers to this group's part, and returns its length.
#define ENTER_PART(a_step)                                                                          \
  (a += a_offset + (ulong)get_group_id(1) * part_length * (a_step),                                 \
   x += x_offset + (ulong)get_group_id(1) * part_length, y += y_offset + get_group_id(1) * outputs, \
   (uint)min((ulong)part_length, terms - (ulong)get_group_id(1) * part_length))

CLKIT_INLINE T sum_of_lanes(Lanes vector) {
  const IndexedLanes lanes = {vector};
  T sum = lanes.lane[0];
#pragma unroll
  for (int i = 1; i < WIDTH; ++i) sum += lanes.lane[i];
  return sum;
}

CLKIT_INLINE void update(global T* y, T sum, T alpha, T beta) {
  *y = beta == 0 ? alpha * sum : alpha * sum + beta * *y;
}
