// Substitution with a lower triangle of up to BLOCK rows. An upper one comes with negative steps, from its
// end. A team solves for a vector of right sides, one in each lane.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64 CLKIT_LANES=4
// Example defines: T=double GROUP=1 BLOCK=64 CLKIT_LANES=16

#include <clkit/algo/linear/common.h>

typedef CLKIT_JOIN(T, CLKIT_LANES) Vector;
typedef union {
  Vector all;
  T lane[CLKIT_LANES];
} Lanes;

#define TEAM (GROUP < BLOCK ? GROUP : BLOCK)
#define TEAMS (GROUP / TEAM)
#define FOR_ROWS(p, i, first) \
  UNROLLED for (uint p = first, i = p * TEAM + rank; p < BLOCK / TEAM; ++p, i += TEAM)

kernel CLKIT_GROUP(GROUP, 1) void substitute(global const T* a, Steps of_a, uint n, uint is_unit, global T* x,
                                             Steps of_x, ulong columns, ulong groups_each) {
  local Vector known[2][TEAMS];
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
  FOR_ROWS(p, i, 0) {
    held[p].all = 0;
    FOR_UNKNOWNS(lane, i) held[p].lane[lane] = x[(long)i * of_x.row + lane * of_x.column];
    reciprocals[p] = is_unit || i >= n ? 1 : 1 / ELEMENT(i, i);
  }
#if GROUP > 1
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
#define BELOW(i, k) triangle[k][i]
#else
#define BELOW ELEMENT
#endif

  FOR_EACH(top, BLOCK / TEAM) {
#pragma unroll 1
    for (uint k = top * TEAM; k < min(n, (top + 1) * TEAM); ++k) {
      if (rank == k % TEAM) known[k % 2][team] = held[top].all *= reciprocals[top];
      clkit_group_barrier();
      const Vector latest = known[k % 2][team];
      FOR_ROWS(p, i, top) if (i > k && i < n) held[p].all -= BELOW(i, k) * latest;
    }
  }
  FOR_ROWS(p, i, 0) FOR_UNKNOWNS(lane, i) x[(long)i * of_x.row + lane * of_x.column] = held[p].lane[lane];
}
