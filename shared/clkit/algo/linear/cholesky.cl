// Cholesky's method for a diagonal block of up to BLOCK rows: its upper triangle becomes R, where a = R' * R.
// A pivot that is not positive leaves 0 or NaN on the diagonal.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64
// Example defines: T=double GROUP=1 BLOCK=32

#include <clkit/algo/linear/common.h>

#define TEAM (GROUP < BLOCK ? GROUP : BLOCK)
#define FOR_LINES(i, from, end) for (Index i = (from) + clkit_local_id() / TEAM; i < (end); i += GROUP / TEAM)

kernel CLKIT_GROUP(GROUP, 1) void factor_block(global T* a, Steps of_a, uint n) {
  local T rows[BLOCK][BLOCK + 1];
  a += place_of(of_a, get_group_id(0), 0, 0);

  FOR_LINES(j, 0, n) FOR_TEAM(i, 0, j + 1, TEAM) rows[i][j] = a[j * of_a.column + i];
  synchronize();
  // Rows are divided by their roots only at the end, so that a step needs one barrier.
  for (uint k = 0; k < n; ++k) {
    const T reciprocal = rows[k][k] > 0 ? 1 / rows[k][k] : NAN;
    FOR_LINES(i, k + 1, n) {
      const T factor = rows[k][i] * reciprocal;
      FOR_TEAM(j, i, n, TEAM) rows[i][j] -= factor * rows[k][j];
    }
    synchronize();
  }
  FOR_TEAM(i, 0, n, TEAM) {
    const T root = sqrt(rows[i][i]);
    FOR_LINES(j, 0, n) {
      if (j >= i) a[j * of_a.column + i] = j == i ? root : rows[i][j] / root;
    }
  }
}

// Copies R's transpose to dense rows, with zeros above the diagonal.
kernel CLKIT_GROUP(GROUP, 1) void write_lower(global const T* a, Steps of_a, uint n, global T* out) {
  const size_t row = get_group_id(0) % n;
  a += place_of(of_a, get_group_id(0) / n, 0, row);
  FOR_OWN(j, 0, n) out[get_group_id(0) * n + j] = j <= row ? a[j] : 0;
}
