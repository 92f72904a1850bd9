// The CPU shape: a work-item walks the rows of a large tile.
//
// Interface: 4
// Example defines: T=float

#include <clkit/algo/spmv/tile.h>

// Several sums, so that each addition need not wait for the one before.
#define CHAINS 4

CLKIT_INLINE T sparse_dot(global const uint* columns, global const T* values, global const T* x, size_t begin,
                          size_t end) {
  T sums[CHAINS] = {0};
  size_t i = begin;
  for (; i + CHAINS <= end; i += CHAINS) {
#pragma unroll
    for (int k = 0; k < CHAINS; ++k) sums[k] += values[i + k] * x[columns[i + k]];
  }
  for (; i < end; ++i) sums[0] += values[i] * x[columns[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

kernel void multiply(global const Tile* restrict tiles, global const T* restrict values,
                     global const T* restrict x, global T* restrict y, Places places, T alpha, T beta,
                     global const uint* restrict row_starts, global const uint* restrict columns,
                     global T* restrict segment_sums) {
  const Tile tile = tiles[get_group_id(0)];
  const Places at = at_tile(places, tile);
  row_starts += at.row_starts, columns += at.columns, values += at.values, x += at.x, y += at.y;

  if (tile.rows == 0)
    deliver_segment(sparse_dot(columns, values, x, 0, tile.entries), segment_sums, y, at, alpha, beta);
  for (uint row = 0; row < tile.rows; ++row) {
    const uint begin = row_starts[row] - tile.first_entry, end = row_starts[row + 1] - tile.first_entry;
    update(y + row, sparse_dot(columns, values, x, begin, end), alpha, beta);
  }
}
