// The GPU shape. Neighbouring work-items read neighbouring vectors of a, with LOADS of them in flight each.
// A transposed product puts up to COLUMN_ITEMS work-items side by side. Where a vector has several lanes, the
// rows are aligned to it, or else it is SPREAD: those work-items then take turns along the row, lane by lane.
// Interface: 5
// Example defines: CLKIT_NVIDIA_SM=90 T=float CLKIT_LANES=4 SPREAD=0 GROUP=256 LOADS=4
// Example defines: T=float CLKIT_LANES=4 SPREAD=1 GROUP=64 LOADS=2
// Example defines: T=double CLKIT_LANES=1 SPREAD=0 GROUP=64 LOADS=2

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/algo/gemv/gemv.h>
#include <clkit/cl/operators.h>

CLKIT_DEFINE_OPERATOR(sum, T, a + b, 0)

// A work-item takes as many bytes when it must take them in scalars.
#define UNROLL (CLKIT_LANES == 1 ? 16 / (int)sizeof(T) * LOADS : LOADS)

// A spread vector's lanes are `gap` apart, and stop at `last`.
CLKIT_INLINE Vector load(global const T* a, uint gap, uint last) {
  if (!SPREAD) return *(global const Vector*)a;
  CLKIT_LANES_OF(T) vector;
  CLKIT_FOR_LANES(i) vector.lane[i] = a[min(i * gap, last)];
  return vector.all;
}

// The sum of `count` vectors of a, each times a vector or a scalar of x. Each vector is loaded one
// round before it is used; otherwise the compiler saves registers by waiting for them one by one.
CLKIT_INLINE Vector strided_sum(global const T* a, ulong a_step, global const T* x, uint x_step, int count,
                                bool scalar_x, uint gap, uint last) {
  Vector sum = 0, held[UNROLL];
#pragma unroll
  for (int k = 0; k < UNROLL; ++k, a += a_step) held[k] = k < count ? load(a, gap, last) : (Vector)0;
#pragma unroll 1
  for (; count > 0; count -= UNROLL) {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k, a += a_step, x += x_step) {
      if (k < count) sum += held[k] * (scalar_x ? (Vector)*x : *(global const Vector*)x);
      if (k + UNROLL < count) held[k] = load(a, gap, last);
    }
  }
  return sum;
}

// The same along a row that is not aligned. Its many loads of x must be in flight together too.
CLKIT_INLINE T scalar_sum(global const T* a, global const T* x, uint step, int count) {
  T sum = 0, of_a[UNROLL], of_x[UNROLL];
#pragma unroll 1
  for (; count >= UNROLL; count -= UNROLL) {
    CLKIT_UNROLL for (int k = 0; k < UNROLL; ++k, a += step, x += step) of_a[k] = *a, of_x[k] = *x;
    CLKIT_UNROLL for (int k = 0; k < UNROLL; ++k) sum += of_a[k] * of_x[k];
  }
  CLKIT_UNROLL for (int k = 0; k < UNROLL - 1; ++k, a += step, x += step) {
    of_a[k] = k < count ? *a : 0, of_x[k] = k < count ? *x : 0;
  }
  CLKIT_UNROLL for (int k = 0; k < UNROLL - 1; ++k) sum += of_a[k] * of_x[k];
  return sum;
}

// A team for each row.
CLKIT_INLINE void dot_own_rows(Problem p, T alpha, T beta, global const T* restrict a,
                               global const T* restrict x, global T* y, local uint* scratch) {
  const Slice slice = own_slice(p, 1);
  const uint team = GROUP / p.block, rank = (uint)get_local_id(0) % team;
  const ulong row = (ulong)get_group_id(0) * p.block + (uint)get_local_id(0) / team;

  Vector sums = 0;
  if (row < p.outputs) {
    const uint first = rank * CLKIT_LANES, step = team * CLKIT_LANES;
    const int count = (slice.length / CLKIT_LANES + team - 1 - rank) / team;
    a += slice.a + row * p.lda + first, x += slice.x + first;
    sums = CLKIT_LANES == 1 ? scalar_sum(a, x, step, count)
                            : strided_sum(a, step, x, step, count, false, 1, CLKIT_LANES);
  }
  const T sum = clkit_team_sum(clkit_sum_lanes(sums), team, scratch);
  if (rank == 0 && row < p.outputs) update(y + slice.y + row, sum, alpha, beta);
}

// The work-items that add up one vector of columns are `items` apart, and so are not a team.
CLKIT_INLINE void add_own_rows(Problem p, T alpha, T beta, global const T* restrict a,
                               global const T* restrict x, global T* y, local Vector* sums) {
  const Slice slice = own_slice(p, p.lda);
  const uint id = get_local_id(0), items = p.block / CLKIT_LANES, depth = GROUP / items, rank = id / items;
  const ulong column = (ulong)get_group_id(0) * p.block + id % items * (SPREAD ? 1 : CLKIT_LANES);
  const uint gap = SPREAD ? items : 1, last = min(p.outputs - 1 - column, (ulong)p.block);

  if (column < p.outputs) {
    sums[id] = strided_sum(a + slice.a + rank * p.lda + column, depth * p.lda, x + slice.x + rank, depth,
                           (slice.length + depth - 1 - rank) / depth, true, gap, last);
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
  CLKIT_FOR_LANES(i) {
    if (!SPREAD || i * gap <= last) update(y + slice.y + column + i * gap, total.lane[i], alpha, beta);
  }
}

kernel CLKIT_GROUP(GROUP, 1) void dot_rows(Problem p, T alpha, T beta, global const T* restrict a,
                                           global const T* restrict x, global T* restrict y) {
  CLKIT_GROUP_SCRATCH(scratch);
  dot_own_rows(p, alpha, beta, a, x, y, scratch);
}

kernel CLKIT_GROUP(GROUP, 1) void add_rows(Problem p, T alpha, T beta, global const T* restrict a,
                                           global const T* restrict x, global T* restrict y) {
  local Vector sums[GROUP];
  add_own_rows(p, alpha, beta, a, x, y, sums);
}

#if CLKIT_NVIDIA_SM
#include <clkit/cl/atomics.h>

// Either of those, into `slices`. The last of a block's groups to end adds them up, which saves a launch.
kernel CLKIT_GROUP(GROUP, 1) void multiply_and_join(Problem p, T alpha, T beta, global const T* restrict a,
                                                    global const T* restrict x, global T* y,
                                                    uint is_transposed, global T* slices,
                                                    global uint* arrivals) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Vector sums[GROUP];
  local uint earlier;
  const size_t matrix = get_group_id(2), count = get_num_groups(1);
  y += p.y_offset + matrix * p.outputs, p.y_offset = 0;
  if (is_transposed) add_own_rows(p, 1, 0, a, x, slices, sums);
  if (!is_transposed) dot_own_rows(p, 1, 0, a, x, slices, scratch);
  if (!clkit_arrives_last_of(count, arrivals + matrix * get_num_groups(0) + get_group_id(0), &earlier))
    return;

  const uint team = max(GROUP / p.block, 1u), rank = (uint)get_local_id(0) % team;
  for (uint own = (uint)get_local_id(0) / team; own < p.block; own += GROUP / team) {
    const ulong output = get_group_id(0) * p.block + own;
    volatile global const T* first = slices + matrix * count * p.outputs + min(output, p.outputs - 1);
    T sum = 0, loaded[16];
    for (uint slice = rank; slice < count; slice += 16 * team) {
      CLKIT_UNROLL for (uint i = 0; i < 16; ++i) loaded[i] =
          slice + i * team < count ? first[(slice + i * team) * p.outputs] : 0;
      CLKIT_UNROLL for (uint i = 0; i < 16; ++i) sum += loaded[i];
    }
    sum = clkit_team_sum(sum, team, scratch);
    if (rank == 0 && output < p.outputs) update(y + output, sum, alpha, beta);
  }
}
#endif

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
