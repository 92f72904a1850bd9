// c = a * b, row-major: a is m x k, b is k x n. Each kernel reuses what it has read more often than
// the one before. x runs along a row of c, so that neighbouring work-items read neighbouring elements.
//
// Example defines: REAL=float SIDE=16 BLOCK=4 CLKIT_LANES=8 CLKIT_ITEMS=2

#include <clkit/cl/tiles.h>

// One result for each work-item: two reads from global memory for each multiply-add.
kernel void multiply_naive(uint m, uint n, uint k, global const REAL* a, global const REAL* b,
                           global REAL* c) {
  const size_t row = get_global_id(1), column = get_global_id(0);
  if (row >= m || column >= n) return;
  REAL sum = 0;
  for (size_t depth = 0; depth < k; ++depth) sum += a[row * k + depth] * b[depth * n + column];
  c[row * n + column] = sum;
}

// Zeros past the edges let every work-item of a group run the same loops, and reach the same barriers.
REAL element_or_zero(global const REAL* matrix, size_t rows, size_t columns, size_t row, size_t column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// The group copies a square of a and one of b into local memory, and uses each element SIDE times.
kernel CLKIT_GROUP(SIDE, SIDE) void multiply_tiled(uint m, uint n, uint k, global const REAL* a,
                                                   global const REAL* b, global REAL* c) {
  local REAL a_tile[SIDE][SIDE], b_tile[SIDE][SIDE];
  const uint x = get_local_id(0), y = get_local_id(1);
  const size_t row = get_global_id(1), column = get_global_id(0);

  REAL sum = 0;
  for (uint start = 0; start < k; start += SIDE) {
    a_tile[y][x] = element_or_zero(a, m, k, row, start + x);
    b_tile[y][x] = element_or_zero(b, k, n, start + y, column);
    barrier(CLK_LOCAL_MEM_FENCE);  // the tiles are complete
    for (uint depth = 0; depth < SIDE; ++depth) sum += a_tile[y][depth] * b_tile[depth][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // and nobody needs them any more
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// A work-item keeps BLOCK x BLOCK sums in registers, and uses each read of local memory BLOCK times.
// Its rows and columns lie SIDE apart, which keeps its neighbours' accesses next to its own.
kernel CLKIT_GROUP(SIDE, SIDE) void multiply_blocked(uint m, uint n, uint k, global const REAL* a,
                                                     global const REAL* b, global REAL* c) {
  local REAL a_tile[SIDE * BLOCK][SIDE], b_tile[SIDE][SIDE * BLOCK];
  const uint x = get_local_id(0), y = get_local_id(1);
  const size_t top = get_group_id(1) * SIDE * BLOCK + y, left = get_group_id(0) * SIDE * BLOCK + x;

  REAL sums[BLOCK][BLOCK] = {{0}};
  for (uint start = 0; start < k; start += SIDE) {
    for (uint i = 0; i < BLOCK; ++i) {
      a_tile[i * SIDE + y][x] = element_or_zero(a, m, k, top + i * SIDE, start + x);
      b_tile[y][i * SIDE + x] = element_or_zero(b, k, n, start + y, left + i * SIDE);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint depth = 0; depth < SIDE; ++depth) {
#pragma unroll  // an array stays in registers only if every index is a constant
      for (uint i = 0; i < BLOCK * BLOCK; ++i) {
        sums[i / BLOCK][i % BLOCK] +=
            a_tile[i / BLOCK * SIDE + y][depth] * b_tile[depth][i % BLOCK * SIDE + x];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (uint i = 0; i < BLOCK * BLOCK; ++i) {
    const size_t row = top + i / BLOCK * SIDE, column = left + i % BLOCK * SIDE;
    if (row < m && column < n) c[row * n + column] = sums[i / BLOCK][i % BLOCK];
  }
}

// For a CPU, where a group is one work-item. It keeps BLOCK rows of sums in vector registers, and leaves
// the sharing to the caches: no local memory and no barrier.
kernel void multiply_vectors(uint m, uint n, uint k, global const REAL* a, global const REAL* b,
                             global REAL* c) {
  const size_t top = get_global_id(1) * BLOCK, left = get_group_id(0) * clkit_tile_size();
  CLKIT_WIDEN(REAL) sums[BLOCK][CLKIT_ITEMS] = {{0}}, from_b[CLKIT_ITEMS];
  for (size_t depth = 0; depth < k; ++depth) {
    clkit_load_tile(from_b, b + depth * n + left, n - left, 0);
#pragma unroll
    for (uint row = 0; row < BLOCK; ++row) {
      const REAL from_a = a[min(top + row, (size_t)m - 1) * k + depth];
      CLKIT_FOR_ITEMS(i) sums[row][i] += from_a * from_b[i];
    }
  }
#pragma unroll
  for (uint row = 0; row < BLOCK; ++row) {
    if (top + row < m) clkit_store_tile(sums[row], c + (top + row) * n + left, n - left);
  }
}
