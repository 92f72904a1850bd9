// The GPU shape. Neighbouring work-items read neighbouring vectors of a, with LOADS of them in flight each.
// Where a vector has several lanes, the rows are aligned to it. A transposed product puts up to COLUMN_ITEMS
// work-items side by side.
// Interface: 3
// Example defines: T=float CLKIT_LANES=4 GROUP=256 LOADS=4
// Example defines: T=double CLKIT_LANES=1 GROUP=64 LOADS=2

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/algo/gemv/gemv.h>
#include <clkit/cl/operators.h>

CLKIT_DEFINE_OPERATOR(sum, T, a + b, 0)

// A work-item takes as many bytes when it must take them in scalars.
#define UNROLL (CLKIT_LANES == 1 ? 16 / (int)sizeof(T) * LOADS : LOADS)

// The sum of `count` vectors of a, each times a vector or a scalar of x. Each vector is loaded one
// round before it is used; otherwise the compiler saves registers by waiting for them one by one.
CLKIT_INLINE Vector strided_sum(global const T* a, ulong a_step, global const T* x, uint x_step, int count,
                                bool scalar_x) {
  Vector sum = 0, held[UNROLL];
#pragma unroll
  for (int k = 0; k < UNROLL; ++k, a += a_step) held[k] = k < count ? *(global const Vector*)a : (Vector)0;
#pragma unroll 1
  for (; count > 0; count -= UNROLL) {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k, a += a_step, x += x_step) {
      if (k < count) sum += held[k] * (scalar_x ? (Vector)*x : *(global const Vector*)x);
      if (k + UNROLL < count) held[k] = *(global const Vector*)a;
    }
  }
  return sum;
}

// A team for each row.
kernel CLKIT_GROUP(GROUP, 1) void dot_rows(Problem p, T alpha, T beta, global const T* restrict a,
                                           global const T* restrict x, global T* restrict y) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Slice slice = own_slice(p, 1);
  const uint team = GROUP / p.block, rank = (uint)get_local_id(0) % team;
  const ulong row = (ulong)get_group_id(0) * p.block + (uint)get_local_id(0) / team;

  Vector sums = 0;
  if (row < p.outputs) {
    const uint first = rank * CLKIT_LANES, step = team * CLKIT_LANES;
    sums = strided_sum(a + slice.a + row * p.lda + first, step, x + slice.x + first, step,
                       (slice.length / CLKIT_LANES + team - 1 - rank) / team, false);
  }
  const T sum = clkit_team_sum(clkit_sum_lanes(sums), team, scratch);
  if (rank == 0 && row < p.outputs) update(y + slice.y + row, sum, alpha, beta);
}

// The work-items that add up one vector of columns are `items` apart, and so are not a team.
kernel CLKIT_GROUP(GROUP, 1) void add_rows(Problem p, T alpha, T beta, global const T* restrict a,
                                           global const T* restrict x, global T* restrict y) {
  local Vector sums[GROUP];
  const Slice slice = own_slice(p, p.lda);
  const uint id = get_local_id(0), items = p.block / CLKIT_LANES, depth = GROUP / items, rank = id / items;
  const ulong column = (ulong)get_group_id(0) * p.block + id % items * CLKIT_LANES;

  if (column < p.outputs) {
    sums[id] = strided_sum(a + slice.a + rank * p.lda + column, depth * p.lda, x + slice.x + rank, depth,
                           (slice.length + depth - 1 - rank) / depth, true);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  // In two levels, so that no work-item adds up a deep block alone.
  const uint first_level = min(8 * items, (uint)GROUP);
  if (id < first_level && column < p.outputs) {
    for (uint i = id + first_level; i < GROUP; i += first_level) sums[id] += sums[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (rank != 0 || column >= p.outputs) return;

  CLKIT_LANES_OF(T) total = {0};
  for (uint i = id; i < first_level; i += items) total.all += sums[i];
  CLKIT_FOR_LANES(i) update(y + slice.y + column + i, total.lane[i], alpha, beta);
}

// With few terms, a work-item adds up whole vectors of columns, GROUP apart, and has a row of those in
// flight.
kernel CLKIT_GROUP(GROUP, 1) void add_few_rows(Problem p, T alpha, T beta, global const T* restrict a,
                                               global const T* restrict x, global T* restrict y) {
  const Slice slice = own_slice(p, p.lda);
  const ulong first = (ulong)get_group_id(0) * p.block + get_local_id(0) * CLKIT_LANES;
  const int left = min(sub_sat(p.outputs, first), (ulong)p.block), step = GROUP * CLKIT_LANES;
  a += slice.a + first, y += slice.y + first;
  CLKIT_LANES_OF(T) sums[LOADS] = {{0}};
#pragma unroll 4
  for (uint term = 0; term < slice.length; ++term, a += p.lda) {
    CLKIT_UNROLL for (int k = 0; k < LOADS; ++k) {
      sums[k].all +=
          (k * step < left ? *(global const Vector*)(a + k * step) : (Vector)0) * x[slice.x + term];
    }
  }
  CLKIT_UNROLL for (int k = 0; k < LOADS; ++k) {
    if (k * step < left) CLKIT_FOR_LANES(i) update(y + k * step + i, sums[k].lane[i], alpha, beta);
  }
}
