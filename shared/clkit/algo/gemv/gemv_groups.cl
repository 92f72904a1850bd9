// The portable and NVIDIA shapes. Neighbouring work-items read neighbouring vectors of a, with LOADS of
// them in flight each. Where WIDTH is more than 1, the rows are aligned to it. A transposed product puts
// up to COLUMN_ITEMS work-items side by side.
// Example defines: T=float WIDTH=4 GROUP=256 LOADS=4
// Example defines: T=double WIDTH=1 GROUP=64 LOADS=2

#include <clkit/algo/gemv/gemv_product.h>

// A work-item takes as many bytes when it must take them in scalars.
#define UNROLL (WIDTH == 1 ? 4 * LOADS : LOADS)

// The sum of `count` vectors of a, each times a vector or a scalar of x. Each vector is loaded one
// round before it is used; otherwise the compiler saves registers by waiting for them one by one.
CLKIT_INLINE Lanes strided_sum(global const T* a, ulong a_step, global const T* x, uint x_step, int count,
                               bool scalar_x) {
  Lanes sum = 0, held[UNROLL];
#pragma unroll
  for (int k = 0; k < UNROLL; ++k, a += a_step) held[k] = k < count ? *(global const Lanes*)a : (Lanes)0;
#pragma unroll 1
  for (; count > 0; count -= UNROLL) {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k, a += a_step, x += x_step) {
      if (k < count) sum += held[k] * (scalar_x ? (Lanes)*x : *(global const Lanes*)x);
      if (k + UNROLL < count) held[k] = *(global const Lanes*)a;
    }
  }
  return sum;
}

// Adds up each `count` values that lie `step` work-items apart. The one of `rank` 0 gets their sum.
CLKIT_INLINE Lanes add_up(local Lanes* sums, Lanes value, uint rank, uint count, uint step) {
  const uint id = get_local_id(0);
  for (uint distance = count / 2; distance > 0; distance /= 2) {
    if (rank >= distance && rank < 2 * distance) sums[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < distance) value += sums[id + distance * step];
  }
  return value;
}

kernel CLKIT_GROUP(GROUP, 1) void dot_rows(PRODUCT) {
  local Lanes sums[GROUP];
  const uint vectors = ENTER_PART(1) / WIDTH;
  const uint items = GROUP / block, rank = (uint)get_local_id(0) % items;
  const ulong row = (ulong)get_group_id(0) * block + (uint)get_local_id(0) / items;

  Lanes sum = 0;
  if (row < outputs) {
    const uint first = rank * WIDTH, step = items * WIDTH;
    sum = strided_sum(a + row * lda + first, step, x + first, step, (vectors + items - 1 - rank) / items,
                      false);
  }
  sum = add_up(sums, sum, rank, items, 1);
  if (rank == 0 && row < outputs) update(y + row, sum_of_lanes(sum), alpha, beta);
}

kernel CLKIT_GROUP(GROUP, 1) void add_rows(PRODUCT) {
  local Lanes sums[GROUP];
  const uint rows = ENTER_PART(lda);
  const uint items = block / WIDTH, depth = GROUP / items, rank = (uint)get_local_id(0) / items;
  const ulong column = (ulong)get_group_id(0) * block + (uint)get_local_id(0) % items * WIDTH;

  IndexedLanes sum = {0};
  if (column < outputs) {
    sum.all = strided_sum(a + rank * lda + column, depth * lda, x + rank, depth,
                          (rows + depth - 1 - rank) / depth, true);
  }
  sum.all = add_up(sums, sum.all, rank, depth, items);
  if (rank != 0 || column >= outputs) return;
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) update(y + column + i, sum.lane[i], alpha, beta);
}
