// The steps before softmax.cl. Subtracting the row's largest value keeps exp() from overflowing.

#include <clkit/cl/collectives.h>

// A work-item for each row. Its neighbours read addresses a whole row away.
kernel void softmax_naive(global const float* in, global float* out, ulong rows, uint columns) {
  const size_t row = get_global_id(0);
  if (row >= rows) return;
  in += row * columns, out += row * columns;

  float top = -INFINITY, sum = 0;
  for (uint i = 0; i < columns; ++i) top = fmax(top, in[i]);
  for (uint i = 0; i < columns; ++i) sum += exp(in[i] - top);
  for (uint i = 0; i < columns; ++i) out[i] = exp(in[i] - top) / sum;
}

// A group for each row: the same three loops, with a collective after the first two.
kernel void softmax_grouped(global const float* in, global float* out, uint columns) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint first = get_local_id(0), step = get_local_size(0);
  in += get_group_id(0) * columns, out += get_group_id(0) * columns;

  float top = -INFINITY, sum = 0;
  for (uint i = first; i < columns; i += step) top = fmax(top, in[i]);
  top = clkit_group_max(top, scratch);
  for (uint i = first; i < columns; i += step) sum += exp(in[i] - top);
  sum = clkit_group_sum(sum, scratch);
  for (uint i = first; i < columns; i += step) out[i] = exp(in[i] - top) / sum;
}
