// The verdict of a crew on a matrix's factors: 0, or else the step that fails, counted from 1.
//
// Rounding seldom leaves a pivot of exactly 0. So a small one only makes its matrix a suspect, and the
// factors are then tried on a vector.
#pragma once

#include <clkit/algo/linear/exact_product.h>

// About the chance that a random probe has so little of a null vector in it.
#define FADED 0x1p-24f
#define MOST_ROUNDS 32
// The room that verdict_on_factors takes: two probes, their changes, and the order of the rows.
#define PROBE_VECTORS 5
// That of verdict_on_rank: a probe, and the lengths of the columns.
#define RANK_VECTORS 2
_Static_assert(MOST_ROUNDS * 6 <= EXCHANGED_VECTORS, "a round exchanges both probes three times");

// `reported` is the caller's copy of the status, or null.
typedef struct {
  global uint *status, *reported;
  ulong first_reported;
} Verdicts;

CLKIT_INLINE void record(Verdicts verdicts, size_t matrix, uint verdict) {
  verdicts.status[matrix] = verdict;
  if (verdicts.reported) verdicts.reported[verdicts.first_reported + matrix] = verdict;
}

// The least ratio of a pivot to the largest of its column, and its step. What is not finite counts as 0.
CLKIT_INLINE float weakest_pivot(Matrix u, uint n, uint columns, global const T* largest, uint* step,
                                 local uint* scratch) {
  ulong key = ULONG_MAX;
  FOR_OWN(j, 0, columns) {
    const float ratio = !isfinite(largest[j]) ? 0
                        : j < n               ? (float)fmin(fabs(at(u, j, j)) / largest[j], 1)
                                              : 1;
    // A ratio that is too small for a float is still not 0.
    const uint rank = j < n && at(u, j, j) == 0 ? 0 : max(as_uint(ratio), (uint)isfinite(largest[j]));
    key = min(key, upsample(rank, (uint)j));
  }
  key = clkit_group_min(key, scratch);
  *step = min((uint)key, n - 1);
  return key >> 32 == 0 ? 0 : fmax(as_float((uint)(key >> 32)), FLT_MIN);
}

// A probe goes through rounds of probe -= (L * U)^-1 * P * a * probe. It fades if the factors give a right
// digit, but a null vector of a stays in it for ever. A second probe must fade too, with a's elements moved.
// Without pivots the factors are Cholesky's, and L is the transpose of U.
CLKIT_INLINE uint verdict_on_factors(Crew* crew, Matrix lu, Matrix a, uint n, global const uint* pivots,
                                     global const T* largest, VECTOR_SPACE T* probes, local uint* scratch) {
  const bool is_symmetric = pivots == 0;
  VECTOR_SPACE T* changes = probes + 2 * n;
  VECTOR_SPACE uint *swaps = (VECTOR_SPACE uint*)changes, *order = (VECTOR_SPACE uint*)(changes + 2 * n);
  uint step;
  const float ratio = weakest_pivot(lu, n, n, largest, &step, scratch);
  bool has_faded = (is_symmetric ? ratio * ratio : ratio) > suspect_ratio(n);
  const uint tried = has_faded ? 0 : n;
  FOR_OWN(j, 0, tried) {
    probes[j] = probes[n + j] = (2 + noise(n, j)) * rsqrt(largest[j]);
    if (!is_symmetric) swaps[j] = pivots[crew->matrix * n + j];
  }
  synchronize();
  FOR_SHARE(i, crew, tried) order[i] = is_symmetric ? i : order_at(i, swaps);
  for (uint round = 0; ratio > 0 && !has_faded && round < MOST_ROUNDS; ++round) {
    synchronize();
    multiply_exactly(crew, a, is_symmetric, n, order, probes, changes);
    pool_shares(crew, changes, n, 2);
    substitute(crew, is_symmetric ? transposed(lu) : lu, n, false, !is_symmetric, changes, 2);
    substitute(crew, lu, n, true, false, changes, 2);
    T left = 0;
    FOR_OWN(j, 0, n) FOR_PROBES(v) left += fabs(probes[v * n + j] -= changes[v * n + j]) * sqrt(largest[j]);
    left = clkit_group_sum(left, scratch);
    has_faded = left < FADED;
    if (!isfinite(left)) round = MOST_ROUNDS;
  }
  synchronize();
  return has_faded ? 0 : step + 1;
}

// Estimates the least singular value of the triangle r, with its columns scaled to length 1, by one round of
// inverse iteration.
CLKIT_INLINE uint verdict_on_rank(Crew* crew, Matrix r, uint n, uint columns, global const T* largest,
                                  VECTOR_SPACE T* probe, local uint* scratch) {
  uint step;
  const float ratio = weakest_pivot(r, n, columns, largest, &step, scratch);
  const uint tried = ratio > 0 && ratio <= suspect_ratio(n) ? n : 0;
  VECTOR_SPACE T* lengths = probe + n;
  FOR_SHARE(j, crew, tried) {
    T squares = 0;
    for (uint i = 0; i <= j; ++i) squares += at(r, i, j) / largest[j] * (at(r, i, j) / largest[j]);
    lengths[j] = largest[j] * sqrt(squares);
  }
  pool_shares(crew, lengths, tried, 1);
  FOR_OWN(j, 0, tried) probe[j] = noise(n, j) * EPSILON;
  substitute(crew, r, tried, true, false, probe, 1);
  T squares = 0;
  FOR_OWN(j, 0, tried) probe[j] *= lengths[j], squares += probe[j] * probe[j];
  const T scale = rsqrt(clkit_group_sum(squares, scratch));
  FOR_OWN(j, 0, tried) probe[j] = probe[j] * scale * lengths[j];
  substitute(crew, transposed(r), tried, false, false, probe, 1);
  squares = 0;
  FOR_OWN(j, 0, tried) squares += probe[j] * probe[j];
  squares = clkit_group_sum(squares, scratch);

  const bool is_regular = ratio > 0 && (tried == 0 || (scale > 0 && rsqrt(squares) > 4 * EPSILON));
  synchronize();
  return is_regular ? 0 : step + 1;
}
