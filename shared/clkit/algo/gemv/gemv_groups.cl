// The portable and NVIDIA shapes. Neighbouring work-items read neighbouring vectors of a, with LOADS of
// them in flight each. Where WIDTH is more than 1, the rows are aligned to it. A transposed product puts
// up to COLUMN_ITEMS work-items side by side.
// Example defines: T=float WIDTH=4 GROUP=256 LOADS=4
// Example defines: T=double WIDTH=1 GROUP=64 LOADS=2

#include <clkit/algo/gemv/gemv_product.h>

// A work-item takes as many bytes when it must take them in scalars.
#define UNROLL (WIDTH == 1 ? 4 * LOADS : LOADS)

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
  const ulong vectors = ENTER_PART(1) / WIDTH;
  const uint items = GROUP / block, rank = get_local_id(0) % items;
  const ulong row = (ulong)get_group_id(0) * block + get_local_id(0) / items;

  Lanes sum = 0;
  if (row < outputs) {
    global const Lanes* entries = (global const Lanes*)(a + row * lda);
    global const Lanes* factors = (global const Lanes*)x;
    ulong i = rank;
    for (; i + (UNROLL - 1) * items < vectors; i += UNROLL * items) {
      Lanes held[UNROLL];
#pragma unroll
      for (int k = 0; k < UNROLL; ++k) held[k] = entries[i + k * items];
#pragma unroll
      for (int k = 0; k < UNROLL; ++k) sum += held[k] * factors[i + k * items];
    }
    for (; i < vectors; i += items) sum += entries[i] * factors[i];
  }
  sum = add_up(sums, sum, rank, items, 1);
  if (rank == 0 && row < outputs) update(y + row, sum_of_lanes(sum), alpha, beta);
}

kernel CLKIT_GROUP(GROUP, 1) void add_rows(PRODUCT) {
  local Lanes sums[GROUP];
  const ulong rows = ENTER_PART(lda);
  const uint items = block / WIDTH, depth = GROUP / items, rank = get_local_id(0) / items;
  const ulong column = (ulong)get_group_id(0) * block + get_local_id(0) % items * WIDTH;

  IndexedLanes sum = {0};
  if (column < outputs) {
    ulong i = rank;
    for (; i + (UNROLL - 1) * depth < rows; i += UNROLL * depth) {
      Lanes held[UNROLL];
#pragma unroll
      for (int k = 0; k < UNROLL; ++k) held[k] = *(global const Lanes*)(a + (i + k * depth) * lda + column);
#pragma unroll
      for (int k = 0; k < UNROLL; ++k) sum.all += held[k] * x[i + k * depth];
    }
    for (; i < rows; i += depth) sum.all += *(global const Lanes*)(a + i * lda + column) * x[i];
  }
  sum.all = add_up(sums, sum.all, rank, depth, items);
  if (rank != 0 || column >= outputs) return;
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) update(y + column + i, sum.lane[i], alpha, beta);
}
