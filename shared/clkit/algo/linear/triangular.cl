// Substitution with a lower triangle of up to BLOCK rows. An upper one comes with negative steps, from its
// end. A group solves for VECTORS vectors of right sides, one in each lane.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64 VECTORS=4 CLKIT_LANES=4
// Example defines: T=double GROUP=1 BLOCK=64 VECTORS=1 CLKIT_LANES=16

#include <clkit/algo/linear/common.h>

typedef CLKIT_JOIN(T, CLKIT_LANES) Vector;
typedef union {
  Vector all;
  T lane[CLKIT_LANES];
} Lanes;

#define TEAM (GROUP > VECTORS ? GROUP / VECTORS : 1)
#define FOR_VECTORS(v) for (uint v = clkit_local_id() / TEAM; v < VECTORS; v += GROUP / TEAM)

kernel CLKIT_GROUP(GROUP, 1) void substitute(global const T* a, Steps of_a, uint n, uint is_unit, global T* x,
                                             Steps of_x, ulong columns, ulong groups_each) {
  local Lanes tile[VECTORS][BLOCK];
  local T reciprocals[BLOCK];
  const size_t matrix = get_group_id(0) / groups_each;
  const size_t left = get_group_id(0) % groups_each * VECTORS * CLKIT_LANES;
  a += place_of(of_a, matrix, 0, 0);
  x += place_of(of_x, matrix, 0, left);

#if GROUP > 1
  local T triangle[BLOCK][BLOCK];
  FOR_OWN(at, 0, n * BLOCK) {
    const int i = at % BLOCK, k = at / BLOCK;
    if (k < i && i < (int)n) triangle[k][i] = a[i * of_a.row + k * of_a.column];
  }
#define BELOW(i, k) triangle[k][i]
#else
#define BELOW(i, k) a[(long)(i)*of_a.row + (long)(k)*of_a.column]
#endif
  FOR_OWN(i, 0, n) reciprocals[i] = is_unit ? 1 : 1 / a[(long)i * (of_a.row + of_a.column)];
  FOR_VECTORS(v) FOR_TEAM(i, 0, n, TEAM) {
    for (uint lane = 0, j = v * CLKIT_LANES; lane < CLKIT_LANES; ++lane, ++j)
      tile[v][i].lane[lane] = left + j < columns ? x[(long)i * of_x.row + j * of_x.column] : 0;
  }
  synchronize();

  for (uint k = 0; k < n; ++k) {
    FOR_VECTORS(v) {
      const Vector known = tile[v][k].all * reciprocals[k];
      FOR_TEAM(i, k + 1, n, TEAM) tile[v][i].all -= BELOW(i, k) * known;
    }
    synchronize();
  }

  FOR_VECTORS(v) FOR_TEAM(i, 0, n, TEAM) {
    for (uint lane = 0, j = v * CLKIT_LANES; lane < CLKIT_LANES && left + j < columns; ++lane, ++j)
      x[(long)i * of_x.row + j * of_x.column] = tile[v][i].lane[lane] * reciprocals[i];
  }
}
