// Cholesky's method for a diagonal block of up to BLOCK rows: its upper triangle becomes R, where a = R' * R.
// A pivot that is not positive leaves 0 or NaN on the diagonal.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64
// Example defines: T=double GROUP=1 BLOCK=32

#include <clkit/algo/linear/common.h>

// Rows are divided by their roots only at the end, so that a step needs one barrier.
typedef local T (*Rows)[BLOCK + 1];

#if GROUP == 1

CLKIT_INLINE void eliminate(Rows rows, global const T* a, Steps of_a, uint n) {
  for (Index j = 0; j < n; ++j) FOR_OWN(i, 0, j + 1) rows[i][j] = a[j * of_a.column + i];
  for (Index k = 0; k < n; ++k) {
    const T reciprocal = rows[k][k] > 0 ? 1 / rows[k][k] : NAN;
    for (Index i = k + 1; i < n; ++i) {
      const T factor = rows[k][i] * reciprocal;
      FOR_OWN(j, i, n) rows[i][j] -= factor * rows[k][j];
    }
  }
}

#else

// The work-items stand in a grid, and each holds the elements that are whole grids away from its own.
#define DOWN (GROUP >= 256 ? 16 : GROUP >= 8 ? 8 : GROUP)
#define ACROSS (GROUP / DOWN)
#define FOR_ROWS(p, i) \
  UNROLLED for (uint p = 0, i = clkit_local_id() % DOWN; p < BLOCK / DOWN; ++p, i += DOWN)
#define FOR_COLUMNS(q, j) \
  UNROLLED for (uint q = 0, j = clkit_local_id() / DOWN; q < BLOCK / ACROSS; ++q, j += ACROSS)

CLKIT_INLINE void eliminate(Rows rows, global const T* a, Steps of_a, uint n) {
  T held[BLOCK / DOWN][BLOCK / ACROSS];
  FOR_ROWS(p, i) FOR_COLUMNS(q, j) held[p][q] = i <= j && j < n ? a[j * of_a.column + i] : 0;
  FOR_EACH(top, BLOCK / DOWN) {
#pragma unroll 1
    for (uint k = top * DOWN; k < min(n, (top + 1) * DOWN); ++k) {
      if (clkit_local_id() % DOWN == k % DOWN) FOR_COLUMNS(q, j) rows[k][j] = held[top][q];
      clkit_group_barrier();
      const T reciprocal = rows[k][k] > 0 ? 1 / rows[k][k] : NAN;
      FOR_ROWS(p, i) FOR_COLUMNS(q, j) {
        if (p >= top && (q + 1) * ACROSS > p * DOWN) held[p][q] -= rows[k][i] * reciprocal * rows[k][j];
      }
    }
  }
}

#endif

kernel CLKIT_GROUP(GROUP, 1) void factor_block(global T* a, Steps of_a, uint n) {
  local T rows[BLOCK][BLOCK + 1], roots[BLOCK];
  a += place_of(of_a, get_group_id(0), 0, 0);
  eliminate(rows, a, of_a, n);
  FOR_OWN(i, 0, n) roots[i] = sqrt(rows[i][i]);
  synchronize();
  FOR_OWN(at, 0, n * BLOCK) {
    const Index i = at % BLOCK, j = at / BLOCK;
    if (i <= j) a[j * of_a.column + i] = i == j ? roots[i] : rows[i][j] / roots[i];
  }
}

// Copies R's transpose to dense rows, with zeros above the diagonal.
kernel CLKIT_GROUP(GROUP, 1) void write_lower(global const T* a, Steps of_a, uint n, global T* out) {
  const size_t row = get_group_id(0) % n;
  a += place_of(of_a, get_group_id(0) / n, 0, row);
  FOR_OWN(j, 0, n) out[get_group_id(0) * n + j] = j <= row ? a[j] : 0;
}
