// A few work-items, the lanes of a matrix, invert it in their registers. Each holds COLUMNS whole
// columns, and in each step the pivot's column is handed to the others. That traffic sets the speed.
// With several matrices in a warp, one shuffle serves them all.
//
// Example defines: CLKIT_NVIDIA_SM=80 T=float DOUBLE=0 SIZE=32 PADDED=1 GROUP=128 COLUMNS=2

#include <clkit/algo/invert/small.h>
#include <clkit/cl/nvidia/warp.h>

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
  for (uint distance = 1; distance < LANES; distance *= 2)
    word = max(word, clkit_shuffle(word, clkit_lane() ^ distance));
  return word;
}

// Local memory would be slower: a store costs the same with one lane as with 32.
CLKIT_INLINE void take_from_lane(T* values, uint lane, local Shared* shared) {
  (void)shared;
  const uint source = clkit_lane() / LANES * LANES + lane;
#pragma unroll
  for (uint row = 0; row < SIZE; ++row) {
#if DOUBLE
    const uint2 words = as_uint2(values[row]);
    values[row] = as_double((uint2)(clkit_shuffle(words.x, source), clkit_shuffle(words.y, source)));
#else
    values[row] = as_float(clkit_shuffle(as_uint(values[row]), source));
#endif
  }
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

CLKIT_INLINE void take_from_lane(T* values, uint lane, local Shared* shared) {
#pragma unroll
  for (uint row = 0; row < SIZE; ++row) {
    if (get_local_id(0) % LANES == lane) shared->pivot_column[row] = values[row];
  }
  lanes_barrier();
#pragma unroll
  for (uint row = 0; row < SIZE; ++row) values[row] = shared->pivot_column[row];
}

#endif

typedef struct {
  T rows[SIZE];  // from the current step's row on, and round again
  T scale;       // the division by its pivot, which is put off until the end
  uint step;
} Column;

// Each row moves up a place as it is updated, so the loop over steps needs no register index.
CLKIT_INLINE void eliminate(Column* column, const T* pivot_column, T reciprocal, bool is_pivot) {
  const T multiple = is_pivot ? 0 : -column->rows[0] * reciprocal;
#pragma unroll
  for (uint row = 1; row < SIZE; ++row)
    column->rows[row - 1] = column->rows[row] + pivot_column[row] * multiple;
  column->rows[SIZE - 1] = is_pivot ? 1 : multiple;
  if (is_pivot) column->scale = reciprocal;
}

kernel CLKIT_GROUP(GROUP, 1) void invert_small(SMALL_PARAMETERS) {
  local Shared all_shared[MATRICES];
  local Shared* shared = all_shared + get_local_id(0) / LANES;
  const uint lane = get_local_id(0) % LANES, side = PADDED ? n : SIZE;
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
      const bool inside = row < side && number < side;
      columns[i].rows[row] = inside ? a[row * side + number] : row == number;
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
      if (side < SIZE && number >= side && step < side) continue;
      if (columns[i].step == UNUSED) key = max(key, pivot_key(columns[i].rows[0], number, SIZE));
    }
    const uint chosen = lanes_maximum(key, shared) % SIZE;

    T pivot_column[SIZE];
#pragma unroll
    for (uint i = 0; i < COLUMNS * SIZE; ++i) {
      const bool wanted = i < SIZE || (1u << chosen / LANES & 1u << i / SIZE) != 0;
      pivot_column[i % SIZE] = wanted ? columns[i / SIZE].rows[i % SIZE] : pivot_column[i % SIZE];
    }
    take_from_lane(pivot_column, chosen % LANES, shared);

    const T reciprocal = 1 / pivot_column[0];
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      const bool is_pivot = chosen == i * LANES + lane;
      eliminate(&columns[i], pivot_column, reciprocal, is_pivot);
      if (is_pivot) columns[i].step = step;
    }
  }

#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) shared->row_starts[columns[i].step] = (i * LANES + lane) * n;
  lanes_barrier();

  float sum = 0;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
#pragma unroll
    for (uint row = 0; row < SIZE; ++row) {
      const bool is_padding = side < SIZE && columns[i].step >= side;
      if (row >= side || is_padding) continue;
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
