// The last steps of condense.cl for a symmetric matrix, in one launch. A group holds the SIDE rows and
// columns that are left in its registers. A team has every TEAMS-th column, and each of its lanes every
// TEAM-th row.
// Interface: 1
// Example defines: T=float GROUP=256 TEAM=32 SIDE=64

#include <clkit/algo/linear/reflection.h>

#define OWN_TEAM (GROUP > TEAM ? TEAM : GROUP)
#define TEAMS (GROUP / OWN_TEAM)
#define ROWS (SIDE / OWN_TEAM)
#define COLUMNS (SIDE / TEAMS)
#define FOR_ROWS(r, i) CLKIT_UNROLL for (uint r = 0, i = id % OWN_TEAM; r < ROWS; ++r, i += OWN_TEAM)
#define FOR_COLUMNS(c, j) CLKIT_UNROLL for (uint c = 0, j = id / OWN_TEAM; c < COLUMNS; ++c, j += TEAMS)

kernel CLKIT_GROUP(GROUP, 1) void condense_held(global const T* work, Steps of_work, uint n, uint first,
                                                global T* vectors, Steps of_vectors, global const T* sums,
                                                global T* band, uint band_step) {
  CLKIT_GROUP_SCRATCH(scratch);
  local T column[SIDE], v[SIDE], product[SIDE], parts[TEAMS][SIDE];
  const uint id = get_local_id(0), rest = n - first;
  const size_t matrix = get_group_id(0);
  work += place_of(of_work, matrix, first, first), vectors += place_of(of_vectors, matrix, first, first);
  sums += (matrix * 3 + (first + 2) % 3) * n + first, band += matrix * band_step + 2 * first;

  T a[ROWS][COLUMNS];
  FOR_COLUMNS(c, j) FOR_ROWS(r, i) a[r][c] = i < rest && j < rest ? work[j * of_work.column + i] : 0;
  FOR_OWN(i, 0, SIDE) v[i] = i < rest ? vectors[i] : 0, product[i] = i < rest ? sums[i] : 0;

  for (uint k = 0; k < rest; ++k) {
    // The reflection of the step before, from both sides.
    barrier(CLK_LOCAL_MEM_FENCE);
    T own_v[ROWS], own_product[ROWS], overlap = 0;
    FOR_ROWS(r, i) overlap += (own_v[r] = v[i]) * (own_product[r] = product[i]);
    overlap = clkit_team_sum(overlap, OWN_TEAM, scratch);
    FOR_COLUMNS(c, j) {
      if (j < k) continue;
      const T of_product = v[j], of_v = product[j] - overlap * of_product;
      FOR_ROWS(r, i) a[r][c] -= own_v[r] * of_v + own_product[r] * of_product;
      if (j == k) FOR_ROWS(r, i) column[i] = a[r][c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    T below = 0;
    FOR_ROWS(r, i) below += i > k + 1 ? column[i] * column[i] : 0;
    const Reflection made =
        reflection_of(k + 1 < rest ? column[k + 1] : 0, clkit_team_sum(below, OWN_TEAM, scratch));
    if (id == 0) band[2 * k] = column[k], band[2 * k + 1] = made.diagonal;
    T own_parts[ROWS] = {0};
    FOR_COLUMNS(c, j) {
      if (j <= k) continue;
      const T factor = (j == k + 1 ? made.head : column[j]) * made.scale;
      FOR_ROWS(r, i) own_parts[r] += a[r][c] * factor;
    }
    FOR_ROWS(r, i) parts[id / OWN_TEAM][i] = own_parts[r];
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_OWN(i, 0, SIDE) {
      T sum = 0;
      CLKIT_UNROLL for (uint team = 0; team < TEAMS; ++team) sum += parts[team][i];
      product[i] = sum;
      v[i] = i <= k ? 0 : (i == k + 1 ? made.head : column[i]) * made.scale;
      if (i > k && i < rest) vectors[(k + 1) * of_vectors.column + i] = v[i];
    }
  }
}
