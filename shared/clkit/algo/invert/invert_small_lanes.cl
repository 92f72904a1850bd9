// A few work-items, the lanes of a matrix, invert it in their registers. Each holds COLUMNS whole
// columns, and in each step the pivot's column reaches the others through local memory. With
// several matrices in a warp, one such read serves them all.
//
// Example defines: CLKIT_NVIDIA_SM=80 T=float DOUBLE=0 SIZE=32 PADDED=1 GROUP=128 COLUMNS=2

#include <clkit/algo/invert/small.h>
#include <clkit/cl/warp.h>

#define LANES (SIZE / COLUMNS)
#define MATRICES (GROUP / LANES)

// What the lanes of a matrix share. The spare 16 bytes put neighbouring matrices in different banks.
typedef struct __attribute__((aligned(16))) {
  T pivot_column[SIZE];
  uint row_starts[SIZE];  // where the row of each step goes in the inverse
  uint spare[4];
} Shared;

#if CLKIT_NVIDIA_SM

CLKIT_INLINE void lanes_barrier(void) { clkit_warp_barrier(); }

CLKIT_INLINE uint lanes_maximum(uint word, local Shared* shared) {
  (void)shared;
#pragma unroll
  for (uint distance = 1; distance < LANES; distance *= 2) word = max(word, clkit_shuffle(word, clkit_lane() ^ distance));
  return word;
}

#else

CLKIT_INLINE void lanes_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

CLKIT_INLINE uint lanes_maximum(uint word, local Shared* shared) {
  if (get_local_id(0) % LANES == 0) shared->spare[0] = 0;
  lanes_barrier();
  atomic_max(&shared->spare[0], word);
  lanes_barrier();
  word = shared->spare[0];
  lanes_barrier();
  return word;
}

#endif

typedef struct {
  T rows[SIZE];  // from the current step's row on, and round again
  T scale;       // the division by its pivot, which is put off until the end
  uint step;
} Column;

// Each row moves up a place as it is updated, so the loop over steps needs no register index.
CLKIT_INLINE void eliminate(Column* column, local const T* pivot_column, T reciprocal, bool is_pivot) {
  const T multiple = is_pivot ? 0 : -column->rows[0] * reciprocal;
#pragma unroll
  for (uint row = 1; row < SIZE; ++row) column->rows[row - 1] = column->rows[row] + pivot_column[row] * multiple;
  column->rows[SIZE - 1] = is_pivot ? 1 : multiple;
  if (is_pivot) column->scale = reciprocal;
}

kernel CLKIT_GROUP(GROUP, 1) void invert_small(SMALL_PARAMETERS) {
  local Shared all_shared[MATRICES];
  local Shared* shared = all_shared + get_local_id(0) / LANES;
  const uint lane = get_local_id(0) % LANES;
  const bool exists = get_global_id(0) / LANES < matrices;
  const ulong matrix = exists ? get_global_id(0) / LANES : 0;
  a += a_offset + matrix * n * n;
  inverse += inverse_offset + matrix * n * n;

  Column columns[COLUMNS];
  float largest = 0;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    const uint number = i * LANES + lane;
    columns[i].step = UNUSED;
    columns[i].scale = 1;
#pragma unroll
    for (uint row = 0; row < SIZE; ++row) {
      const bool inside = !PADDED || (row < n && number < n);
      columns[i].rows[row] = inside ? a[row * (PADDED ? n : SIZE) + number] : row == number;
      if (inside) largest = fmax(largest, fabs((float)columns[i].rows[row]));
    }
  }

#pragma unroll 1
  for (uint step = 0; step < SIZE; ++step) {
    uint key = 0;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      // A singular matrix must not take a pivot from the padding before its time.
      const uint number = i * LANES + lane;
      const bool eligible = columns[i].step == UNUSED && (!PADDED || number < n || step >= n);
      if (eligible) key = max(key, pivot_key(columns[i].rows[0], number, SIZE));
    }
    const uint chosen = lanes_maximum(key, shared) % SIZE;

    lanes_barrier();
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      if (chosen != i * LANES + lane) continue;
      columns[i].step = step;
#pragma unroll
      for (uint row = 0; row < SIZE; ++row) shared->pivot_column[row] = columns[i].rows[row];
    }
    lanes_barrier();

    const T pivot = shared->pivot_column[0], reciprocal = 1 / pivot;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) eliminate(&columns[i], shared->pivot_column, reciprocal, chosen == i * LANES + lane);
  }

#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) shared->row_starts[columns[i].step] = (i * LANES + lane) * n;
  lanes_barrier();

  float sum = 0;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
#pragma unroll
    for (uint row = 0; row < SIZE; ++row) {
      if (PADDED && (row >= n || columns[i].step >= n)) continue;
      const T element = columns[i].rows[row] * columns[i].scale;
      sum += fabs((float)element);
      if (exists) inverse[shared->row_starts[row] + columns[i].step] = element;
    }
  }

  // Floats that are not negative, NaN last, order as their bits do.
  const float most_of_a_lane = as_float(lanes_maximum(as_uint(sum), shared));
  const uint suspect = is_suspect(as_float(lanes_maximum(as_uint(largest), shared)), most_of_a_lane * LANES);
  if (exists && lane == 0) status[status_offset + matrix] = suspect;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    if (exists && suspect && columns[i].step < n) pivots[matrix * n + columns[i].step] = 1 / columns[i].scale;
  }
}
