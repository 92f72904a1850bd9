// Householder's QR of a panel, held in registers. A TEAM of work-items has COLUMNS of its columns, and each
// of them every TEAMth of ROWS * TEAM rows. The results are as from qr.cl.
//
// A step needs one set of sums, the products of its column with all others, so a panel with more rows can be
// SHARED among groups, which add up their parts through global memory.
// Interface: 1
// Example defines: T=float GROUP=64 TEAM=4 COLUMNS=2 ROWS=16 SHARED=0
// Example defines: CLKIT_NVIDIA_SM=90 T=double GROUP=256 TEAM=8 COLUMNS=2 ROWS=32 SHARED=1

#include <clkit/algo/linear/exchange.h>
#include <clkit/algo/linear/reflection.h>

#define TEAMS (GROUP / TEAM)
#define WIDTH (TEAMS * COLUMNS)
#define HEIGHT (ROWS * TEAM)
// The diagonal runs through this many of a work-item's rows.
#define TOP_ROWS ((WIDTH - 1) / TEAM + 1)
#define IN_VECTOR (16 / sizeof(T))
#define POLLED (TEAM < 32 ? 5 : 3)

#if HEIGHT < WIDTH
#error "the first group must hold the diagonal"
#endif

typedef struct __attribute__((aligned(16))) {
  T elements[IN_VECTOR];
} Piece;

// For each column: a sum over all rows, and its element in the row of the diagonal.
typedef struct {
  T sums[WIDTH], tops[WIDTH];
} Totals;

typedef struct {
  uint own, groups, rank, team;
  volatile global Bits*
      places;  // WIDTH for the tops, then as many for each group; and all that for each step
} Sharing;

// Every work-item gives its part of both, and all groups get the same Totals.
CLKIT_INLINE void add_up(local Totals* totals, T* sums, T* tops, uint top_rank, Sharing* with,
                         local uint* scratch) {
  FOR_EACH(h, COLUMNS) sums[h] = clkit_team_sum(sums[h], TEAM, scratch);
#if SHARED
  volatile global Bits* places = with->places + with->team;
  with->places += (with->groups + 1) * WIDTH;
  FOR_EACH(h, COLUMNS) {
    if (with->rank == top_rank) publish(places + (with->own + 1) * WIDTH + h * TEAMS, sums[h]);
    if (with->rank == top_rank && with->own == 0) publish(places + h * TEAMS, tops[h]);
    sums[h] = 0;
  }
  top_rank = 0;
  for (uint first = with->rank; first <= with->groups; first += POLLED * TEAM) {
    Bits seen[POLLED * COLUMNS];
    bool waits;
    do {
      waits = false;
      FOR_EACH(i, POLLED * COLUMNS) {
        seen[i] = places[min(first + i / COLUMNS * TEAM, with->groups) * WIDTH + i % COLUMNS * TEAMS];
        waits |= seen[i] == PENDING;
      }
    } while (waits);
    FOR_EACH(i, POLLED * COLUMNS) {
      const uint place = first + i / COLUMNS * TEAM;
      if (place == 0) tops[i % COLUMNS] = number_of(seen[i]);
      sums[i % COLUMNS] += place > 0 && place <= with->groups ? number_of(seen[i]) : 0;
    }
  }
  FOR_EACH(h, COLUMNS) sums[h] = clkit_team_sum(sums[h], TEAM, scratch);
#endif
  FOR_EACH(h, COLUMNS) {
    if (with->rank != top_rank) continue;
    totals->sums[h * TEAMS + with->team] = sums[h], totals->tops[h * TEAMS + with->team] = tops[h];
  }
  clkit_group_barrier();
}

// Above the panel, its columns hold R, and must be left with zeros. Below the panel R is 0.
CLKIT_INLINE void finish_r(global T* a, Steps of_a, global T* r, Steps of_r, uint row, uint left,
                           uint width) {
  for (uint first = 0; first < width && (row < left || row >= left + width); first += 16) {
    T moved[16];
    FOR_EACH(j, 16) moved[j] = row < left && first + j < width ? a[(first + j) * of_a.column + row] : 0;
    FOR_EACH(j, 16) {
      if (first + j < width) r[(first + j) * of_r.column + row * of_r.row] = moved[j];
      if (first + j < width && row < left) a[(first + j) * of_a.column + row] = 0;
    }
  }
}

// Each matrix has `groups` for its panel, and the rest of its `groups_each` for the other rows of R.
kernel CLKIT_GROUP(GROUP, 1) void factor_panel(global T* a, Steps of_a, uint m, uint left, uint width,
                                               uint groups, uint groups_each, global T* r, Steps of_r,
                                               uint r_rows, global uint* exchange) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Piece pivot_columns[2][ROWS / IN_VECTOR][TEAM];
  local Totals totals;
  const uint group = own_group(exchange, scratch), own = group % groups_each;
  const uint rank = clkit_local_id() % TEAM, team = clkit_local_id() / TEAM, first_row = own * HEIGHT + rank;
  const size_t matrix = group / groups_each;
  Sharing sharing = {own, groups, rank, team, (global Bits*)exchange};
  if (SHARED) sharing.places += COUNTER_BYTES / sizeof(T) + matrix * (width + 1) * (groups + 1) * WIDTH;
  a += place_of(of_a, matrix, 0, left), r += place_of(of_r, matrix, 0, left);
  if (own >= groups) {
    const uint row = (own - groups) * GROUP + clkit_local_id();
    if (row < r_rows) finish_r(a, of_a, r, of_r, row, left, width);
    return;
  }
  a += left + first_row, r += left * of_r.row;

#define FOR_COLUMNS(h, j) UNROLLED for (uint h = 0, j = team; h < COLUMNS; ++h, j += TEAMS)
#define EXISTS(i, j) (left + first_row + i * TEAM < m && j < width)
  T held[COLUMNS][ROWS], sums[COLUMNS], tops[COLUMNS] = {0}, units[COLUMNS];
  Reflection own_reflections[COLUMNS] = {{0, 0, 0}};
  FOR_COLUMNS(h, j) FOR_EACH(i, ROWS) held[h][i] = EXISTS(i, j) ? a[j * of_a.column + i * TEAM] : 0;

  // Each column is scaled by a power of two, so that no product leaves the range.
  FOR_EACH(h, COLUMNS) {
    uint key = 0;
    FOR_EACH(i, ROWS) key = max(key, magnitude_key(held[h][i]));
    sums[h] = magnitude_of(key) * 0x1p-14f;
  }
  add_up(&totals, sums, tops, 0, &sharing, scratch);
  FOR_COLUMNS(h, j) {
    const T unit = unit_for(totals.sums[j]);
    units[h] = 1 / unit;
    FOR_EACH(i, ROWS) held[h][i] = held[h][i] * 0x1p-14f * unit;
  }

#pragma unroll 1
  for (uint k = 0; k < width; ++k) {
#define PIVOT_COLUMN(i) pivot_columns[k % 2][i / IN_VECTOR][rank].elements[i % IN_VECTOR]
    FOR_COLUMNS(h, j) {
      FOR_EACH(i, TOP_ROWS) tops[h] = i == k / TEAM ? held[h][i] : tops[h];
      if (j != k) continue;
      FOR_EACH(i, ROWS) PIVOT_COLUMN(i) = i >= TOP_ROWS || first_row + i * TEAM > k ? held[h][i] : 0;
    }
    clkit_group_barrier();

    T v[ROWS];
    FOR_EACH(i, ROWS) v[i] = PIVOT_COLUMN(i);
    FOR_EACH(h, COLUMNS) {
      T halves[2] = {0};
      FOR_EACH(i, ROWS) halves[i % 2] += v[i] * held[h][i];
      sums[h] = halves[0] + halves[1];
    }
    add_up(&totals, sums, tops, k % TEAM, &sharing, scratch);

    const Reflection made = reflection_of(totals.tops[k], totals.sums[k]);
    FOR_COLUMNS(h, j) {
      const T top = totals.tops[j], multiple = j > k ? multiple_for(made, top, totals.sums[j]) : 0;
      FOR_EACH(i, ROWS) held[h][i] += multiple * v[i];
      if (j == k) own_reflections[h] = made;
      const T in_r = j < k    ? 0
                     : j == k ? made.diagonal
                              : reflected_top(made, totals.tops[k], top, totals.sums[j]);
      if (first_row == 0 && j < width) r[j * of_r.column + k * of_r.row] = in_r * units[h] * 0x1p14f;
    }
  }

  FOR_COLUMNS(h, j) FOR_EACH(i, ROWS) {
    const uint row = first_row + i * TEAM;
    const T element = i >= TOP_ROWS || row > j ? held[h][i] : row == j ? own_reflections[h].head : 0;
    if (EXISTS(i, j)) a[j * of_a.column + i * TEAM] = element * own_reflections[h].scale;
  }
}
