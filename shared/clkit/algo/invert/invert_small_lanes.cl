// A team of a few work-items inverts a matrix in its registers, padded with the identity to SIZE x SIZE.
// Each lane holds COLUMNS whole columns, and in each step the pivot's column is handed to the others. That
// traffic sets the speed. With several teams in a warp, one shuffle serves them all.
//
// FULL says that n, and the step from row to row, are SIZE. With JUDGES, the group goes on to judge its
// suspects, which saves a launch but takes registers.
//
// Interface: 3
// Example defines: CLKIT_NVIDIA_SM=80 T=float SIZE=32 JUDGES=1 FULL=0 GROUP=128 COLUMNS=2
// Example defines: T=double SIZE=8 FULL=0 GROUP=64 COLUMNS=1

#define CLKIT_GROUP_SIZE GROUP

#if JUDGES
#include <clkit/algo/invert/verdict.h>
#endif
#include <clkit/algo/invert/pivoting.h>
#include <clkit/cl/nvidia/warp.h>

#define LANES (SIZE / COLUMNS)

// What a team shares. The spare 16 bytes put neighbouring matrices in different banks.
typedef struct __attribute__((aligned(16))) {
  T pivot_column[SIZE];
  uint column_of_step[SIZE];
  uint spare[4];
} Shared;

#if CLKIT_NVIDIA_SM

CLKIT_INLINE void team_barrier(void) { clkit_warp_barrier(); }

CLKIT_INLINE uint team_maximum(uint word, local Shared* shared) {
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
  for (uint row = 0; row < SIZE; ++row) values[row] = clkit_shuffle(values[row], source);
}

#else

CLKIT_INLINE void team_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

CLKIT_INLINE uint team_maximum(uint word, local Shared* shared) {
  if (get_local_id(0) % LANES == 0) shared->spare[0] = 0;
  team_barrier();
  atomic_max(&shared->spare[0], word);
  team_barrier();
  word = shared->spare[0];
  team_barrier();
  return word;
}

CLKIT_INLINE void take_from_lane(T* values, uint lane, local Shared* shared) {
#pragma unroll
  for (uint row = 0; row < SIZE; ++row) {
    if (get_local_id(0) % LANES == lane) shared->pivot_column[row] = values[row];
  }
  team_barrier();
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

kernel CLKIT_GROUP(GROUP, 1) void invert_small(uint n, ulong matrices, global const T* restrict all_a,
                                               Places in, global T* restrict inverses, Places out,
                                               global uint* status, ulong status_offset, global T* pivots) {
  local Shared all_shared[GROUP / LANES];
  local Shared* shared = all_shared + get_local_id(0) / LANES;
  const uint lane = get_local_id(0) % LANES, side = FULL ? SIZE : n;
  const size_t a_row = FULL ? SIZE : in.row, inverse_row = FULL ? SIZE : out.row;
  const bool exists = get_global_id(0) / LANES < matrices;
  const ulong matrix = exists ? get_global_id(0) / LANES : 0;
  global const T* a = all_a + place_of(in, matrix, 0);
  global T* inverse = inverses + place_of(out, matrix, 0);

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
      columns[i].rows[row] = inside ? a[row * a_row + number] : row == number;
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
    const uint chosen = team_maximum(key, shared) % SIZE;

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
  for (uint i = 0; i < COLUMNS; ++i) shared->column_of_step[columns[i].step] = i * LANES + lane;
  team_barrier();

  float sum = 0;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    const bool is_padding = side < SIZE && columns[i].step >= side;
    if (!is_padding) largest = fmax(largest, native_recip(fabs((float)columns[i].scale)));
#pragma unroll
    for (uint row = 0; row < SIZE; ++row) {
      if (row >= side || is_padding) continue;
      const T element = columns[i].rows[row] * columns[i].scale;
      sum += fabs((float)element);
      if (exists) inverse[shared->column_of_step[row] * inverse_row + columns[i].step] = element;
    }
  }

  // Floats that are not negative, NaN last, order as their bits do.
  const float most_of_a_lane = as_float(team_maximum(as_uint(sum), shared));
  const uint suspect =
      is_suspect(n, as_float(team_maximum(as_uint(largest), shared)), most_of_a_lane * LANES);
  if (exists && lane == 0) status[status_offset + matrix] = suspect;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    if (exists && suspect && columns[i].step < n) pivots[matrix * n + columns[i].step] = 1 / columns[i].scale;
  }

#if JUDGES
  CLKIT_GROUP_SCRATCH(scratch);
  local uint suspects[1 + GROUP / LANES];
  const size_t first = get_group_id(0) * (GROUP / LANES);
  barrier(CLK_GLOBAL_MEM_FENCE);
  global T* room = pivots + matrices * n;
  list_suspects(status + status_offset + first, min((ulong)GROUP / LANES, matrices - first), suspects);
  retry_suspects(first, n, (global T*)all_a, in, inverses, out, room, suspects, scratch);
  judge_suspects(first, false, n, all_a, in, inverses, out, pivots, room, status + status_offset, suspects,
                 scratch);
#endif
}
