// What the gemv kernels share. Each of the `outputs` is a sum of `terms` products. A group makes `block`
// outputs from one slice of the terms, and each slice writes its own row of y. The three axes of a launch
// count the blocks, the slices and the batch.
//
// dot_rows takes an output from each row of a. add_rows, for a transposed a, takes one from each column.
#pragma once

#include <clkit/cl/lanes.h>

typedef CLKIT_WIDEN(T) Vector;

typedef struct {
  ulong a_offset, lda, a_stride, x_offset, x_stride, y_offset, outputs, terms;
  uint block, slice_length;
} Problem;

// Where this group's slice starts in each buffer.
typedef struct {
  ulong a, x, y;
  uint length;
} Slice;

CLKIT_INLINE Slice own_slice(Problem p, ulong term_step) {
  const ulong slice = get_group_id(1), matrix = get_group_id(2), first = slice * p.slice_length;
  return (Slice){p.a_offset + matrix * p.a_stride + first * term_step,
                 p.x_offset + matrix * p.x_stride + first,
                 p.y_offset + (matrix * get_num_groups(1) + slice) * p.outputs,
                 min((ulong)p.slice_length, p.terms - first)};
}

CLKIT_INLINE void update(global T* y, T sum, T alpha, T beta) {
  *y = beta == 0 ? alpha * sum : alpha * sum + beta * *y;
}
