// Cholesky's method for a diagonal block of up to BLOCK rows: its upper triangle becomes R, where a = R' * R.
// A pivot that is not positive leaves NaN on the diagonal. Rows are divided by their roots only at the end.
// Interface: 1
// Example defines: T=float GROUP=256 BLOCK=64 SPAN=64
// Example defines: T=double GROUP=1 BLOCK=32 SPAN=0

#include <clkit/algo/linear/common.h>

#if SPAN == 0

// Rows are updated in whole vectors, which is quicker than heeding where the triangle starts.
kernel CLKIT_GROUP(1, 1) void factor_block(global T* a, Steps of_a, uint n) {
  union {
    CLKIT_JOIN(T, 8) part[BLOCK / 8];
    T lane[BLOCK];
  } rows[BLOCK];
  T per_roots[BLOCK];
  a += place_of(of_a, get_group_id(0), 0, 0);
  for (Index i = 0; i < n; ++i) rows[i].part[i / 8] = rows[i].part[(n - 1) / 8] = 0;
  for (Index j = 0; j < n; ++j) FOR_OWN(i, 0, j + 1) rows[i].lane[j] = a[j * of_a.column + i];
  for (Index k = 0; k < n; ++k) {
    const T reciprocal = rows[k].lane[k] > 0 ? 1 / rows[k].lane[k] : NAN;
    per_roots[k] = sqrt(reciprocal);
    for (Index left = (k + 1) / 8 * 8; left < n; left += 8) {
      const CLKIT_JOIN(T, 8) factors = rows[k].part[left / 8] * reciprocal;
      for (Index i = k + 1; i < min(left + 8, (Index)n); ++i)
        rows[i].part[left / 8] -= rows[k].lane[i] * factors;
    }
  }
  for (Index j = 0; j < n; ++j) {
    FOR_OWN(i, 0, j + 1) a[j * of_a.column + i] = rows[i].lane[j] * per_roots[i];
  }
}

#else

// The work-items stand in a grid, and each holds the elements that are whole grids away from its own.
#define DOWN (GROUP >= 256 ? 16 : GROUP >= 8 ? 8 : GROUP)
#define ACROSS (GROUP / DOWN)
#define FOR_ROWS(p, i) \
  UNROLLED for (uint p = 0, i = clkit_local_id() % DOWN; p < BLOCK / DOWN; ++p, i += DOWN)
#define FOR_COLUMNS(q, j) \
  UNROLLED for (uint q = 0, j = clkit_local_id() / DOWN; q < (BLOCK + SPAN) / ACROSS; ++q, j += ACROSS)

// Also finishes the block's rows, which have `columns` in all. Every group factors the block for itself,
// along with SPAN of the other columns. So the block's own result goes to `diagonal`, and not where it is
// read.
kernel CLKIT_GROUP(GROUP, 1) void factor_rows(global T* a, Steps of_a, uint n, uint columns, uint groups_each,
                                              global T* diagonal, Steps of_diagonal) {
  local T pivot_rows[2][BLOCK + SPAN], pivots[BLOCK];
  const size_t matrix = get_group_id(0) / groups_each;
  const uint skipped = get_group_id(0) % groups_each * SPAN;
  a += place_of(of_a, matrix, 0, 0), diagonal += place_of(of_diagonal, matrix, 0, 0);
#define COLUMN(j) (j < BLOCK ? j : j + skipped)
#define EXISTS(i, j) (i < n && COLUMN(j) < columns)

  T held[BLOCK / DOWN][(BLOCK + SPAN) / ACROSS];
  FOR_ROWS(p, i) FOR_COLUMNS(q, j) held[p][q] = EXISTS(i, j) && i <= j ? a[COLUMN(j) * of_a.column + i] : 0;
  FOR_EACH(top, BLOCK / DOWN) {
#pragma unroll 1
    for (uint k = top * DOWN; k < min(n, (top + 1) * DOWN); ++k) {
      local T* row = pivot_rows[k % 2];
      if (clkit_local_id() % DOWN == k % DOWN) FOR_COLUMNS(q, j) row[j] = held[top][q];
      clkit_group_barrier();
      T factors[BLOCK / DOWN], above[(BLOCK + SPAN) / ACROSS];
      const T pivot = row[k];
      FOR_ROWS(p, i) factors[p] = row[i];
      FOR_COLUMNS(q, j) above[q] = row[j];
      const T reciprocal = pivot > 0 ? 1 / pivot : NAN;
      if (clkit_local_id() == 0) pivots[k] = pivot;
      FOR_ROWS(p, i) {
        if (p < top || (p == top && i <= k)) continue;
        FOR_COLUMNS(q, j) if ((q + 1) * ACROSS > p * DOWN) held[p][q] -= factors[p] * reciprocal * above[q];
      }
    }
  }

  synchronize();
  FOR_ROWS(p, i) {
    const T per_root = i < n && pivots[i] > 0 ? 1 / sqrt(pivots[i]) : NAN;
    FOR_COLUMNS(q, j) {
      if (!EXISTS(i, j)) continue;
      if (j >= BLOCK) a[COLUMN(j) * of_a.column + i] = held[p][q] * per_root;
      if (j < BLOCK && skipped == 0)
        diagonal[j * of_diagonal.column + i] = i <= j ? held[p][q] * per_root : 0;
    }
  }
}

#endif

// Copies R's transpose to dense rows, with zeros above the diagonal.
kernel CLKIT_GROUP(GROUP, 1) void write_lower(global const T* a, Steps of_a, uint n, global T* out) {
  const size_t row = get_group_id(0) % n;
  a += place_of(of_a, get_group_id(0) / n, 0, row);
  FOR_OWN(j, 0, n) out[get_group_id(0) * n + j] = j <= row ? a[j] : 0;
}
