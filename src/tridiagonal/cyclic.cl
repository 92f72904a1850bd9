// Cyclic reduction (Hockney, 1965), with a launch for each level, so that a system may be of any length.
// At the level `stride`, the rows that are left are stride - 1, 2 stride - 1, 3 stride - 1, ...

#include "row.h"

kernel void scale_rows(global const float* a, global const float* b, global const float* c,
                       global const float* d, global Row* rows, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) rows[i] = scaled_row(a[i], b[i], c[i], d[i]);
}

// Every second row that is left takes in its two neighbours.
kernel void reduce_level(global Row* rows, uint length, uint systems, uint stride) {
  const size_t system = get_global_id(1), row = (2 * get_global_id(0) + 2) * stride - 1;
  if (system >= systems || row >= length) return;
  const size_t i = system * length + row;
  rows[i] =
      skip_neighbours(rows[i - stride], rows[i], row + stride < length ? rows[i + stride] : empty_row());
}

// The rows that were taken in are solved, now that their neighbours are known.
kernel void solve_level(global const Row* rows, global float* x, uint length, uint systems, uint stride) {
  const size_t system = get_global_id(1), row = (2 * get_global_id(0) + 1) * stride - 1;
  if (system >= systems || row >= length) return;
  const size_t i = system * length + row;
  x[i] = solve_row(rows[i], row >= stride ? x[i - stride] : 0, row + stride < length ? x[i + stride] : 0);
}
