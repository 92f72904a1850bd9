// Substitution with a lower triangle of up to BLOCK rows. An upper one comes with negative steps, from its
// end. A team solves for a vector of right sides, one in each lane.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64 CLKIT_LANES=4
// Example defines: T=double GROUP=1 BLOCK=64 CLKIT_LANES=16

#include <clkit/algo/linear/common.h>
#include <clkit/cl/lanes.h>

typedef CLKIT_WIDEN(T) Vector;
typedef CLKIT_LANES_OF(T) Lanes;

#define TEAM (GROUP < BLOCK ? GROUP : BLOCK)
#define TEAMS (GROUP / TEAM)
#define FOR_ROWS(p, i, first) \
  UNROLLED for (uint p = first, i = p * TEAM + rank; p < BLOCK / TEAM; ++p, i += TEAM)

// A CPU moves whole squares of x between its dense columns and the rows that it holds, and turns them in
// registers. Returns how many rows that served.
CLKIT_INLINE uint move_squares(bool loads, Lanes* held, global T* x, Steps of_x, uint n, ulong columns) {
  if (GROUP > 1 || abs(of_x.row) != 1 || columns < CLKIT_LANES / 2) return 0;
  const uint back = of_x.row < 0 ? CLKIT_LANES - 1 : 0, whole = n - n % CLKIT_LANES;
#pragma unroll 1
  for (uint top = 0; top < whole; top += CLKIT_LANES) {
    global T* first = x + (long)(top + back) * of_x.row;
    Vector square[CLKIT_LANES];
    CLKIT_FOR_LANES(i) {
      if (loads) square[i] = clkit_load(first + (i < columns ? i : 0) * of_x.column);
      if (!loads) square[i] = held[top + (i ^ back)].all;
    }
    clkit_transpose_lanes(square);
    CLKIT_FOR_LANES(i) {
      if (loads) held[top + (i ^ back)].all = square[i];
      if (!loads && i < columns) clkit_store(square[i], first + i * of_x.column);
    }
  }
  return whole;
}

kernel CLKIT_GROUP(GROUP, 1) void substitute(global const T* a, Steps of_a, uint n, uint is_unit, global T* x,
                                             Steps of_x, ulong columns, ulong groups_each) {
  const uint rank = clkit_local_id() % TEAM, team = clkit_local_id() / TEAM;
  const size_t matrix = get_group_id(0) / groups_each;
  const size_t left = (get_group_id(0) % groups_each * TEAMS + team) * CLKIT_LANES;
  a += place_of(of_a, matrix, 0, 0);
  x += place_of(of_x, matrix, 0, left);
#define ELEMENT(i, k) a[(long)(i)*of_a.row + (long)(k)*of_a.column]
#define FOR_UNKNOWNS(lane, i) \
  CLKIT_UNROLL for (uint lane = 0; lane < CLKIT_LANES; ++lane) if (i < n && left + lane < columns)

  Lanes held[BLOCK / TEAM];
  T reciprocals[BLOCK / TEAM];
  const uint in_squares = move_squares(true, held, x, of_x, n, columns - left);
  FOR_ROWS(p, i, in_squares) {
    held[p].all = 0;
    FOR_UNKNOWNS(lane, i) held[p].lane[lane] = x[(long)i * of_x.row + lane * of_x.column];
  }
  FOR_ROWS(p, i, 0) reciprocals[p] = is_unit || i >= n ? 1 : 1 / ELEMENT(i, i);
#if GROUP == 1
  for (Index i = 0; i < n; ++i) {
    Vector rest = held[i].all;
    for (Index k = 0; k < i; ++k) rest -= ELEMENT(i, k) * held[k].all;
    held[i].all = rest * reciprocals[i];
  }
#else
  // Neighbouring work-items read along whichever side is dense, and all their loads are in flight together.
  local T triangle[BLOCK][BLOCK + 1];
  const bool by_rows = abs(of_a.column) == 1;
  T loaded[BLOCK * BLOCK / GROUP];
#define FOR_LOADS(load) \
  UNROLLED for (uint load = 0, at = clkit_local_id(); load < BLOCK * BLOCK / GROUP; ++load, at += GROUP)
#define ROW (by_rows ? at / BLOCK : at % BLOCK)
#define COLUMN (by_rows ? at % BLOCK : at / BLOCK)
  FOR_LOADS(load) loaded[load] = COLUMN < ROW && ROW < n ? ELEMENT(ROW, COLUMN) : 0;
  FOR_LOADS(load) triangle[COLUMN][ROW] = loaded[load];

  local Vector known[2][TEAMS];
  FOR_EACH(top, BLOCK / TEAM) {
#pragma unroll 1
    for (uint k = top * TEAM; k < min(n, (top + 1) * TEAM); ++k) {
      if (rank == k % TEAM) known[k % 2][team] = held[top].all *= reciprocals[top];
      clkit_group_barrier();
      const Vector latest = known[k % 2][team];
      FOR_ROWS(p, i, top) if (i > k && i < n) held[p].all -= triangle[k][i] * latest;
    }
  }
#endif
  move_squares(false, held, x, of_x, n, columns - left);
  FOR_ROWS(p, i, in_squares) {
    FOR_UNKNOWNS(lane, i) x[(long)i * of_x.row + lane * of_x.column] = held[p].lane[lane];
  }
}
