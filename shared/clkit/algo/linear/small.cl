// LU, Cholesky or QR of matrices of up to SIDE rows and columns, in one trip through memory. A team has a
// matrix, and each of its work-items a line in registers: a row, or for QR a column. If a line has at most
// PAIRED bytes, it has two.
//
// With JUDGES, the whole group then judges those of its matrices that have a small pivot. For them, `largest`
// gets Measure::largest_of_upper. KNOWN_ROWS and KNOWN_COLUMNS are the matrices' size, or 0.
// Interface: 1
// Example defines: CLKIT_NVIDIA_SM=90 T=float GROUP=32 SIDE=8 PAIRED=128 JUDGES=1 KNOWN_ROWS=0 KNOWN_COLUMNS=0
// Example defines: T=float GROUP=64 SIDE=32 PAIRED=128 JUDGES=1 KNOWN_ROWS=0 KNOWN_COLUMNS=0
// Example defines: T=double GROUP=32 SIDE=4 PAIRED=0 JUDGES=0 KNOWN_ROWS=3 KNOWN_COLUMNS=3

#define HELD SIDE

#include <clkit/algo/linear/reflection.h>
#include <clkit/algo/linear/verdict.h>

#define LINES (SIDE * sizeof(T) <= PAIRED ? 2 : 1)
#define TEAM (SIDE / LINES)
#define MATRICES (GROUP / TEAM)
#define FOR_LINES(h, line) UNROLLED for (uint h = 0, line = team.rank; h < LINES; ++h, line += TEAM)
#define FOR_AFTER(j, k) FOR_EACH(j, SIDE) if (j > k)

typedef T Lines[LINES][SIDE];

// Puts neighbouring teams in different banks. A tiny team's room must be an odd number of vectors.
#define USED_BYTES (SIDE * (SIDE + 3) * sizeof(T))
#define GAP (SIDE > 4 ? TEAM : (((USED_BYTES / 16 + 1) | 1) * 16 - USED_BYTES) / sizeof(T))

// Matrices pass through the tile. In between, each step's line goes to all work-items as vectors.
typedef struct __attribute__((aligned(16))) {
  T lines[2][SIDE];
  T tile[SIDE][SIDE + 1];
  T gap[GAP];
} Room;

typedef struct {
  union {
    Room rooms[MATRICES];
    struct {
      T factors[HELD_ELEMENTS], input[HELD_ELEMENTS], probe[PROBE_VECTORS * SIDE];
    } trial;
  };
  uint suspects[MATRICES], suspect_count;
} Memory;

typedef struct {
  local Memory* memory;
  local Room* room;
  size_t matrix, count;
  uint rank;
  bool exists;
} Team;

CLKIT_INLINE Team own_team(local Memory* memory, size_t count) {
  if (clkit_local_id() == 0) memory->suspect_count = 0;
  const size_t matrix = get_global_id(0) / TEAM;
  return (Team){
      memory,        memory->rooms + clkit_local_id() / TEAM, matrix, count, clkit_local_id() % TEAM,
      matrix < count};
}

CLKIT_INLINE Steps turned(Steps steps) { return (Steps){steps.start, steps.matrix, steps.column, steps.row}; }

// Gives the work-items a's rows, and leaves them in the tile. They read along whichever side is dense.
CLKIT_INLINE void load_rows(Lines held, Team team, global const T* a, Steps of_a, uint rows, uint columns) {
  const bool is_turned = of_a.row < of_a.column;
  const Steps steps = is_turned ? turned(of_a) : of_a;
  const uint runs = !team.exists ? 0 : is_turned ? columns : rows, length = is_turned ? rows : columns;
  a += place_of(steps, team.matrix, 0, team.rank);
  FOR_EACH(i, SIDE)
  FOR_LINES(h, j) held[h][i] = i < runs && j < length ? a[i * steps.row + h * TEAM * steps.column] : 0;
  if (!is_turned) FOR_EACH(i, SIDE) FOR_LINES(h, j) team.room->tile[i][j] = held[h][i];
  if (is_turned) FOR_EACH(i, SIDE) FOR_LINES(h, j) team.room->tile[j][i] = held[h][i];
  clkit_group_barrier();
  FOR_LINES(h, i) FOR_EACH(j, SIDE) held[h][j] = team.room->tile[i][j];
}

// Writes the tiles' lines as dense columns: their elements from `first` up to `end`, as counted from the
// diagonal, and zeros for the others.
CLKIT_INLINE void store_tiles(Team team, int first, int end, global T* to, Steps of_to, uint rows,
                              uint columns) {
  clkit_group_barrier();
  // Where a column is less than a sector of the cache, the group writes its matrices in their order.
#if SIDE <= 8
  const size_t first_matrix = get_group_id(0) * MATRICES;
  const uint matrices = min(team.count - first_matrix, (size_t)MATRICES);
  to += place_of(of_to, first_matrix, 0, 0);
  const uint height = KNOWN_ROWS ? rows : SIDE, width = KNOWN_ROWS ? columns : SIDE;
  FOR_EACH(turn, SIDE * LINES) {
    const uint element = turn * GROUP + clkit_local_id(), i = element % height, j = element / height % width,
               matrix = element / (height * width);
    const int below = i - j;
    if (i < rows && j < columns && matrix < matrices)
      to[matrix * (uint)of_to.matrix + j * (uint)of_to.column + i] =
          below >= first && below < end ? team.memory->rooms[matrix].tile[j][i] : 0;
  }
#else
  to += place_of(of_to, team.matrix, 0, 0);
  for (uint j = 0; j < (team.exists ? columns : 0); ++j) {
    FOR_LINES(h, i) {
      const int below = i - j;
      if (i < rows) to[j * of_to.column + i] = below >= first && below < end ? team.room->tile[j][i] : 0;
    }
  }
#endif
}

CLKIT_INLINE void store_columns(Lines held, Team team, int first, int end, global T* to, Steps of_to,
                                uint rows, uint columns) {
  clkit_group_barrier();
  FOR_LINES(h, j) FOR_EACH(i, SIDE) team.room->tile[j][i] = held[h][i];
  store_tiles(team, first, end, to, of_to, rows, columns);
}

// For its columns of the upper triangle, a work-item has their diagonal elements and their largest. Lists the
// group's suspects, and gives the other matrices their status.
CLKIT_INLINE void screen(Team team, const T* diagonal, const uint* keys, uint rows, uint columns,
                         float least_ratio, global T* largest, Verdicts verdicts, local uint* scratch) {
  uint is_suspect = 0;
  FOR_LINES(h, j) {
    const T most = magnitude_of(keys[h]);
    if (j < columns && team.exists)
      is_suspect |= !isfinite(most) || (j < rows && fabs(diagonal[h]) <= least_ratio * most);
  }
  is_suspect = largest_key(is_suspect, TEAM, scratch);
  FOR_LINES(h, j) if (is_suspect && j < columns) largest[team.matrix * columns + j] = magnitude_of(keys[h]);
  if (team.exists && team.rank == 0 && !is_suspect) record(verdicts, team.matrix, 0);
  if (team.rank == 0 && is_suspect)
    team.memory->suspects[atomic_inc(&team.memory->suspect_count)] = clkit_local_id() / TEAM;
  synchronize();
}

CLKIT_INLINE size_t suspect(local const Memory* memory, uint number) {
  return get_group_id(0) * MATRICES + memory->suspects[number];
}

CLKIT_INLINE void judge_factors(global const T* a, Steps of_a, uint n, global const T* factors,
                                global const uint* pivots, global const T* largest, Verdicts verdicts,
                                local Memory* memory, local uint* scratch) {
  for (uint number = 0; number < (JUDGES ? memory->suspect_count : 0); ++number) {
    const size_t matrix = suspect(memory, number);
    const Matrix lu = matrix_of(factors, (Steps){0, n * n, 1, n}, matrix, n, n, memory->trial.factors);
    const Matrix input = matrix_of(a, of_a, matrix, n, n, memory->trial.input);
    Crew crew = crew_of_one(matrix);
    const uint verdict =
        verdict_on_factors(&crew, lu, input, n, pivots, largest + matrix * n, memory->trial.probe, scratch);
    if (clkit_local_id() == 0) record(verdicts, matrix, verdict);
  }
}

// No row moves: a work-item only notes the place that the swaps give it. A step leaves each row's first
// element in the tile, and moves the others down a register. So STAGE steps can be one loop, and the code
// fits its cache.
#define STAGE 4
kernel CLKIT_GROUP(GROUP, 1) void small_lu(global const T* a, Steps of_a, uint n, ulong count,
                                           global T* factors, global uint* pivots, global T* column_sums,
                                           global T* largest, global uint* status, global uint* reported,
                                           ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Memory memory;
  const Team team = own_team(&memory, count);
  if (KNOWN_COLUMNS) n = KNOWN_COLUMNS;
  const Verdicts verdicts = {status, reported, first_reported};
  const size_t start = team.matrix * n;
  Lines held;
  T diagonal[LINES] = {0};
  uint places[LINES], swaps[LINES] = {0}, keys[LINES] = {0};
  load_rows(held, team, a, of_a, n, n);
  FOR_LINES(h, j) {
    T sum = 0;
    FOR_EACH(i, SIDE) sum += fabs(team.room->tile[i][j]);
    if (team.exists && j < n) column_sums[start + j] = sum;
    places[h] = j;
  }

  FOR_EACH(stage, (SIDE - 1) / STAGE + 1) {
    const uint length = SIDE - stage * STAGE;
#pragma unroll 1
    for (uint k = stage * STAGE; k < min(n, (stage + 1) * STAGE); ++k) {
      local T* pivot_row = team.room->lines[k % 2];
      uint offer = 0;
      FOR_EACH(h, LINES) {
        if (places[h] >= k)
          offer = max(offer, (magnitude_key(held[h][0]) | 0x80000000 | (SIDE - 1)) - places[h]);
      }
      const uint chosen = min(~largest_key(offer, TEAM, scratch) % SIDE, n - 1);
      FOR_EACH(h, LINES) {
        if (places[h] == chosen) FOR_EACH(j, SIDE) if (j < length) pivot_row[j] = held[h][j];
        places[h] = places[h] == chosen ? k : places[h] == k ? chosen : places[h];
      }
      clkit_group_barrier();
      const T pivot = pivot_row[0];
      FOR_LINES(h, j) {
        if (j == k) swaps[h] = chosen, diagonal[h] = pivot;
        if (j >= k) keys[h] = max(keys[h], magnitude_key(pivot_row[j - k]));
        const T factor = places[h] > k ? held[h][0] /= pivot == 0 ? 1 : pivot : 0;
        team.room->tile[k][j] = held[h][0];
        FOR_AFTER(i, 0) if (i < length) held[h][i - 1] = held[h][i] - factor * pivot_row[i];
      }
    }
  }

#if SIDE <= 8
  FOR_LINES(h, i) FOR_EACH(j, SIDE) held[h][j] = team.room->tile[j][i];
  clkit_group_barrier();
  FOR_LINES(h, i) FOR_EACH(j, SIDE) team.room->tile[j][places[h]] = held[h][j];
  store_tiles(team, -SIDE, SIDE, factors, (Steps){0, n * n, 1, n}, n, n);
#else
  FOR_LINES(h, i) {
    global T* to = factors + start * n + places[h];
    for (uint j = 0; j < (team.exists && i < n ? n : 0); ++j) to[j * n] = team.room->tile[j][i];
  }
#endif
  FOR_LINES(h, i) if (team.exists && i < n) pivots[start + i] = swaps[h];
  screen(team, diagonal, keys, n, n, suspect_ratio(n), largest, verdicts, scratch);
  judge_factors(a, of_a, n, factors, pivots, largest, verdicts, &memory, scratch);
}

// The rows of L are the columns of R.
kernel CLKIT_GROUP(GROUP, 1) void small_cholesky(global const T* a, Steps of_a, uint n, ulong count,
                                                 global T* factors, global T* largest, global uint* status,
                                                 global uint* reported, ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Memory memory;
  const Team team = own_team(&memory, count);
  if (KNOWN_COLUMNS) n = KNOWN_COLUMNS;
  const Verdicts verdicts = {status, reported, first_reported};
  Lines held;
  T diagonal[LINES] = {0};
  uint keys[LINES] = {0};
  load_rows(held, team, a, of_a, n, n);

  FOR_EACH(k, SIDE) {
    if (k >= n) continue;
    local T* column = team.room->lines[k % 2];
    FOR_LINES(h, i) column[i] = held[h][k];
    clkit_group_barrier();
    const T per_root = column[k] > 0 ? rsqrt(column[k]) : NAN;
    FOR_LINES(h, i) {
      const T element = held[h][k] *= per_root, factor = element * per_root;
      if (i == k) diagonal[h] = element;
      if (i >= k) keys[h] = max(keys[h], magnitude_key(element));
      FOR_AFTER(j, k) if (j < (h + 1) * TEAM) held[h][j] -= factor * column[j];
    }
  }
  store_columns(held, team, -SIDE, 1, factors, (Steps){0, n * n, 1, n}, n, n);
  screen(team, diagonal, keys, n, n, sqrt(suspect_ratio(n)), largest, verdicts, scratch);
  judge_factors(a, of_a, n, factors, 0, largest, verdicts, &memory, scratch);
}

// The results are those of Reflections. A finished column holds its vector from the diagonal down.
kernel CLKIT_GROUP(GROUP, 1) void small_qr(global const T* a, Steps of_a, uint m, uint n, ulong count,
                                           global T* vectors, Steps of_vectors, global T* r, Steps of_r,
                                           global T* products, global T* largest, global uint* status,
                                           global uint* reported, ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Memory memory;
  const Team team = own_team(&memory, count);
  if (KNOWN_COLUMNS) n = KNOWN_COLUMNS;
  const Verdicts verdicts = {status, reported, first_reported};
  if (KNOWN_ROWS) m = KNOWN_ROWS;
  const uint steps = min(m, n);
  Lines held;
  T diagonal[LINES] = {0}, units[LINES];
  uint keys[LINES] = {0};
  load_rows(held, team, a, turned(of_a), n, m);
  FOR_EACH(h, LINES) {
    uint key = 0;
    FOR_EACH(i, SIDE) key = max(key, magnitude_key(held[h][i]));
    units[h] = unit_for(magnitude_of(key));
    FOR_EACH(i, SIDE) held[h][i] *= units[h];
  }

  products += team.matrix * steps * steps;
  FOR_EACH(k, SIDE) {
    if (k >= steps) continue;
    local T* column = team.room->lines[k % 2];
    FOR_LINES(h, j) if (j == k) FOR_EACH(i, SIDE) if (i >= k / 4 * 4) column[i] = held[h][i];
    clkit_group_barrier();
    T below = 0;
    FOR_AFTER(i, k) below += column[i] * column[i];
    const Reflection made = reflection_of(column[k], below);
    FOR_LINES(h, j) {
      T product = made.head * held[h][k];
      FOR_AFTER(i, k) product += column[i] * held[h][i];
      product *= made.scale;
      if (team.exists && j <= k) products[k * steps + j] = products[j * steps + k] = product;
      if (j == k) diagonal[h] = made.diagonal;
      const T multiple = j < k ? 0 : j == k ? made.scale : -product * made.scale, kept = j != k;
      held[h][k] = kept * held[h][k] + multiple * made.head;
      FOR_AFTER(i, k) held[h][i] = kept * held[h][i] + multiple * column[i];
    }
  }

  store_columns(held, team, 0, SIDE, vectors, of_vectors, m, steps);
  FOR_LINES(h, j) {
    const T factor = 1 / units[h];
    diagonal[h] *= factor;
    FOR_EACH(i, SIDE) {
      held[h][i] = i < j ? held[h][i] * factor : diagonal[h];
      keys[h] = max(keys[h], magnitude_key(held[h][i]));
    }
  }
  store_columns(held, team, -SIDE, 1, r, of_r, steps, n);
  screen(team, diagonal, keys, steps, n, suspect_ratio(steps), largest, verdicts, scratch);
  for (uint number = 0; number < (JUDGES ? memory.suspect_count : 0); ++number) {
    const size_t matrix = suspect(&memory, number);
    const Matrix triangle = matrix_of(r, of_r, matrix, steps, steps, memory.trial.factors);
    Crew crew = crew_of_one(matrix);
    const uint verdict =
        verdict_on_rank(&crew, triangle, steps, n, largest + matrix * n, memory.trial.probe, scratch);
    if (clkit_local_id() == 0) record(verdicts, matrix, verdict);
  }
}
