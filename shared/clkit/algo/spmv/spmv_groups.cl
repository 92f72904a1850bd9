// The portable and NVIDIA shapes. A group first multiplies its tile's entries into local memory, in the
// order that they are stored, whatever rows they belong to. Then each work-item adds up whole rows.
//
// Interface: 4
// Example defines: CLKIT_NVIDIA_SM=90 JOINS=1 T=float GROUP=256 ENTRIES=8 ROWS=2
// Example defines: CLKIT_NVIDIA_SM=90 PACKED=1 T=float GROUP=128 ENTRIES=8 ROWS=2
// Example defines: T=double GROUP=1 ENTRIES=8 ROWS=2

#include <clkit/algo/spmv/tile.h>
#include <clkit/cl/atomics.h>

// Products are also added up in runs of RUN, so that no work-item walks a long row one by one.
#define RUN 16
#define RUNS ((GROUP * ENTRIES + RUN - 1) / RUN)
// Keeps rows whose length is a power of two from all starting in the same bank.
#define PADDED(i) ((i) + (i) / 32)

// A work-item's ENTRIES products, GROUP apart. All loads of the matrix start together.
CLKIT_INLINE void multiply_entries(T products[ENTRIES], global const uint* columns, global const T* values,
                                   global const T* x, uint count) {
  uint column[ENTRIES];
#pragma unroll
  for (int k = 0; k < ENTRIES; ++k) {
    const uint i = k * GROUP + get_local_id(0);
    column[k] = i < count ? columns[i] : 0;
    products[k] = i < count ? values[i] : 0;
  }
#pragma unroll
  for (int k = 0; k < ENTRIES; ++k) products[k] *= k * GROUP + get_local_id(0) < count ? x[column[k]] : 0;
}

CLKIT_INLINE T sum_of_range(local const T* products, uint begin, uint end) {
  T sum = 0;
#pragma unroll 2  // rows are mostly short, and registers are better spent on more groups
  for (uint i = begin; i < end; ++i) sum += products[PADDED(i)];
  return sum;
}

CLKIT_INLINE T sum_of_row(local const T* products, local const T* run_sums, uint begin, uint end) {
  if (end - begin < 2 * RUN) return sum_of_range(products, begin, end);
  const uint first_run = (begin + RUN - 1) / RUN, end_run = end / RUN;
  return sum_of_range(products, begin, first_run * RUN) + sum_of_range(run_sums, first_run, end_run) +
         sum_of_range(products, end_run * RUN, end);
}

#define UNPACKED \
  , global const uint *restrict row_starts, global const uint *restrict columns, global T *segment_sums
#if PACKED
#define MORE_PARAMETERS
#elif JOINS
#define MORE_PARAMETERS UNPACKED, global const LongRow *long_rows, uint long_count, global uint *arrivals
#else
#define MORE_PARAMETERS UNPACKED
#endif

// NVIDIA's launch takes longer for each buffer. So a small matrix is PACKED: its row starts and columns
// follow its tiles, and none of its rows is cut. With JOINS and `arrivals`, the last segment to end joins the
// long rows, which saves a launch.
kernel CLKIT_GROUP(GROUP, 1) void multiply(global const Tile* restrict tiles, global const T* restrict values,
                                           global const T* restrict x, global T* restrict y, Places places,
                                           T alpha, T beta MORE_PARAMETERS) {
#if PACKED
  global const uint *row_starts = (global const uint*)tiles, *columns = row_starts;
  global T* segment_sums = 0;
#endif
  local T products[PADDED(RUNS * RUN)], run_sums[PADDED(RUNS)];
  const uint id = get_local_id(0);
  const Tile tile = tiles[get_group_id(0)];
  const Places at = at_tile(places, tile);
  row_starts += at.row_starts, columns += at.columns, values += at.values, x += at.x, y += at.y;

  uint2 bounds[ROWS];
#pragma unroll
  for (int k = 0; k < ROWS; ++k) {
    const uint row = k * GROUP + id;
    bounds[k] = row < tile.rows ? vload2(0, row_starts + row) : (uint2)0;
  }

  // Only a segment of a long row has more entries than local memory holds. It folds them together.
  T held[ENTRIES];
  multiply_entries(held, columns, values, x, tile.entries);
#pragma unroll 1
  for (uint done = GROUP * ENTRIES; done < tile.entries; done += GROUP * ENTRIES) {
    T more[ENTRIES];
    multiply_entries(more, columns + done, values + done, x, tile.entries - done);
#pragma unroll
    for (int k = 0; k < ENTRIES; ++k) held[k] += more[k];
  }
#pragma unroll
  for (int k = 0; k < ENTRIES; ++k) products[PADDED(k * GROUP + id)] = held[k];
  barrier(CLK_LOCAL_MEM_FENCE);

  if (tile.rows == 0 || tile.longest_row >= 2 * RUN) {
    for (uint run = id; run < GROUP * ENTRIES / RUN; run += GROUP) {
      run_sums[PADDED(run)] = sum_of_range(products, run * RUN, run * RUN + RUN);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (tile.rows == 0 && id == 0)
    deliver_segment(sum_of_row(products, run_sums, 0, GROUP * ENTRIES), segment_sums, y, at, alpha, beta);
#pragma unroll
  for (int k = 0; k < ROWS; ++k) {
    const uint row = k * GROUP + id;
    const uint2 range = bounds[k] - tile.first_entry;
    if (row < tile.rows) update(y + row, sum_of_row(products, run_sums, range.x, range.y), alpha, beta);
  }
#if JOINS
  local uint earlier;
  if (!arrivals || get_group_id(0) >= at.segment_step ||
      !clkit_arrives_last_of(at.segment_step, arrivals, &earlier))
    return;
  for (uint i = id; i < long_count; i += GROUP)
    join_row(long_rows[i], segment_sums, y - tile.first_row, alpha, beta);
#endif
}
