// LU or Cholesky of a matrix of up to GROUP rows, in one trip through memory. A work-item holds a row in its
// registers. Each step moves the rows' elements up a place, so that the loop needs no register index.
// Interface: 1
// Example defines: T=float GROUP=32
// Example defines: T=double GROUP=32

#include <clkit/algo/linear/common.h>

// The rows that have been a pivot, each from its diagonal on. They are read as aligned vectors.
typedef struct __attribute__((aligned(16))) {
  T elements[GROUP + 16 / sizeof(T)];
} Row;

// Leaves the transpose in `tile`, and returns the sum of the magnitudes in this work-item's column.
CLKIT_INLINE T load(global const T* a, Steps of_a, uint n, local T (*tile)[GROUP + 1]) {
  const uint id = clkit_local_id();
  T sum = 0;
  CLKIT_UNROLL for (uint i = 0; i < GROUP; ++i) {
    tile[id][i] = max(i, id) < n ? a[place_of(of_a, get_group_id(0), i, id)] : 0;
    sum += fabs(tile[id][i]);
  }
  synchronize();
  return sum;
}

CLKIT_INLINE void eliminate(T* row, T factor, local const Row* pivot_row) {
  CLKIT_UNROLL for (uint j = 1; j < GROUP; ++j) row[j - 1] = row[j] - factor * pivot_row->elements[j];
}

// No row moves: a work-item only notes the place that the swaps give it.
kernel CLKIT_GROUP(GROUP, 1) void small_lu(global const T* a, Steps of_a, uint n, global T* factors,
                                           global T* largest, global uint* pivots, global T* column_sums) {
  CLKIT_GROUP_SCRATCH(scratch);
  local T lower[GROUP][GROUP + 1];
  local Row upper[GROUP];
  const uint id = clkit_local_id();
  const size_t start = get_group_id(0) * n;
  const T sum = load(a, of_a, n, lower);
  T row[GROUP];
  CLKIT_UNROLL for (uint j = 0; j < GROUP; ++j) row[j] = lower[j][id];

  uint place = id, swapped = 0, key = 0;
#pragma unroll 1
  for (uint k = 0; k < n; ++k) {
    const uint offer = (magnitude_key(row[0]) | 0x80000000 | (GROUP - 1)) - place;
    const uint chosen = ~clkit_group_max(place >= k && place < n ? offer : 0, scratch) % GROUP;
    if (place == chosen) {
      CLKIT_UNROLL for (uint j = 0; j < GROUP; ++j) upper[k].elements[j] = row[j];
    }
    place = place == chosen ? k : place == k ? chosen : place;
    synchronize();
    if (id == k) swapped = chosen;
    if (id >= k) key = max(key, magnitude_key(upper[k].elements[id - k]));
    const T pivot = upper[k].elements[0];
    eliminate(row, lower[k][id] = row[0] / (pivot == 0 ? 1 : pivot), &upper[k]);
  }

  for (uint j = 0; j < (id < n ? n : 0); ++j)
    factors[(start + j) * n + place] = place > j ? lower[j][id] : upper[place].elements[j - place];
  if (id < n)
    largest[start + id] = magnitude_of(key), pivots[start + id] = swapped, column_sums[start + id] = sum;
}

// By symmetry, a pivot's row is the column that the work-items hold between them.
kernel CLKIT_GROUP(GROUP, 1) void small_cholesky(global const T* a, Steps of_a, uint n, global T* factors,
                                                 global T* largest) {
  local T tile[GROUP][GROUP + 1];
  local Row upper[GROUP];
  const uint id = clkit_local_id();
  const size_t start = get_group_id(0) * n;
  load(a, of_a, n, tile);
  T row[GROUP];
  CLKIT_UNROLL for (uint j = 0; j < GROUP; ++j) row[j] = tile[j][id];

  uint key = 0;
#pragma unroll 1
  for (uint k = 0; k < n; ++k) {
    upper[k].elements[(id - k) % GROUP] = row[0];
    synchronize();
    const T pivot = upper[k].elements[0], factor = row[0] / pivot;
    tile[k][id] = factor * sqrt(pivot);
    if (id >= k) key = max(key, magnitude_key(tile[k][id]));
    eliminate(row, factor, &upper[k]);
  }
  synchronize();

  for (uint j = 0; j < (id < n ? n : 0); ++j) factors[(start + j) * n + id] = id <= j ? tile[id][j] : 0;
  if (id < n) largest[start + id] = magnitude_of(key);
}
