// The verdict of a crew on a matrix's factors: 0, or else the step that fails, counted from 1.
//
// Rounding seldom leaves a pivot of exactly 0. So a small one only makes its matrix a suspect, and the
// factors are then tried on a vector.
#pragma once

#include <clkit/algo/linear/substitution.h>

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

// From -1 to 1.
CLKIT_INLINE T noise(uint i, uint j) {
  uint bits = (i + 1) * 0x9e3779b9 ^ (j + 1) * 0x85ebca6b;
  bits = (bits ^ bits >> 15) * 0xc2b2ae35;
  return (int)((bits ^ bits >> 13) * 0x27d4eb2f) * 0x1p-31f;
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

// Adds element * x to a sum, and what rounding loses to `lost`.
CLKIT_INLINE void add_exactly(T* sum, T* lost, T element, T x, T jitter) {
  // As an fma, which no compiler joins with the sum.
  const T term = fma(element, x, (T)0), next = *sum + term, taken = next - *sum;
  *lost += (*sum - (next - taken)) + (term - taken) + fma(element, x, -term) + jitter * term;
  *sum = next;
}

typedef CLKIT_JOIN(T, 2) Two;
#define FOR_PROBES(v) CLKIT_UNROLL for (uint v = 0; v < 2; ++v)

// In a large matrix, NVIDIA's warps each read along a row.
#if CLKIT_NVIDIA_SM && !HELD && (SHARED || GROUP >= 512)
#define ROW_TEAM CLKIT_WARP
#else
#define ROW_TEAM 1
#endif

#if GROUP == 1
// A CPU keeps so many sums in the lanes of its vectors.
#define PARTS 32

// Their elements of row i, from column j on. A symmetric matrix has only its lower triangle.
CLKIT_INLINE void load_parts(T* elements, Matrix a, bool is_symmetric, uint i, uint j) {
  const Matrix side = is_symmetric && j >= i ? transposed(a) : a;
  if (is_symmetric && j < i && i < j + PARTS) {
#pragma clang loop vectorize(disable)
    for (uint k = j; k < j + PARTS; ++k) elements[k - j] = k > i ? at(a, k, i) : at(a, i, k);
  } else if (side.column == 1) {
    for (size_t k = 0; k < PARTS; ++k) elements[k] = side.first[i * side.row + j + k];
  } else {
#define OWN(lane) at(side, i, j + k + lane)
    for (size_t k = 0; k < PARTS; k += 8)
      vstore8((CLKIT_JOIN(T, 8))(OWN(0), OWN(1), OWN(2), OWN(3), OWN(4), OWN(5), OWN(6), OWN(7)), 0,
              elements + k);
  }
}
#endif

// Row i of a * x, as if in twice the precision, for both probes. For the second, each element of a is moved
// by what rounding could do to it.
CLKIT_INLINE Two exact_products(Matrix a, bool is_symmetric, uint i, uint n, VECTOR_SPACE const T* x) {
  T sum[2] = {0}, lost[2] = {0};
  uint j = clkit_local_id() % ROW_TEAM;
#define JITTER(i, j) (2 * EPSILON * noise(i, j))
#define ADD_TERM(sum, lost, element, j) \
  add_exactly(sum, lost, element, x[(Offset)v * n + j], v ? JITTER(i, j) : 0)
#if GROUP == 1
  T sums[2][PARTS] = {{0}}, losses[2][PARTS] = {{0}}, elements[PARTS];
  for (; j + PARTS <= n; j += PARTS) {
    load_parts(elements, a, is_symmetric, i, j);
#pragma unroll 1
    for (size_t k = 0; k < PARTS; ++k) FOR_PROBES(v) ADD_TERM(sums[v] + k, losses[v] + k, elements[k], j + k);
  }
  for (uint k = 0; k < (j > 0 ? PARTS : 0); ++k)
    FOR_PROBES(v) add_exactly(sum + v, lost + v, sums[v][k], 1, 0), lost[v] += losses[v][k];
#elif !ON_CPU && HELD
#pragma unroll 2
#elif !ON_CPU
#pragma unroll 8
#endif
  for (; j < n; j += ROW_TEAM) {
    const T element = is_symmetric && j > i ? at(a, j, i) : at(a, i, j);
    FOR_PROBES(v) ADD_TERM(sum + v, lost + v, element, j);
  }
#if ROW_TEAM > 1
  for (uint distance = 1; distance < ROW_TEAM; distance *= 2) FOR_PROBES(v) {
      lost[v] += clkit_shuffle(lost[v], clkit_lane() ^ distance);
      add_exactly(sum + v, lost + v, clkit_shuffle(sum[v], clkit_lane() ^ distance), 1, 0);
    }
#endif
  return (Two)(sum[0] + lost[0], sum[1] + lost[1]);
}

// The row of a that the swaps bring to place i.
CLKIT_INLINE uint row_at(uint i, VECTOR_SPACE const uint* swaps) {
  uint row = swaps[i];
  for (uint k = i; k-- > 0;) row = swaps[k] == row ? k : row;
  return row;
}

// A probe goes through rounds of probe -= (L * U)^-1 * P * a * probe. It fades if the factors give a right
// digit, but a null vector of a stays in it for ever. A second probe must fade too, with a's elements moved.
// Without pivots the factors are Cholesky's, and L is the transpose of U.
CLKIT_INLINE uint verdict_on_factors(Crew* crew, Matrix lu, Matrix a, uint n, global const uint* pivots,
                                     global const T* largest, VECTOR_SPACE T* probes, local uint* scratch) {
  const bool is_symmetric = pivots == 0;
  VECTOR_SPACE T* changes = probes + 2 * n;
  VECTOR_SPACE uint *swaps = (VECTOR_SPACE uint*)changes, *rows = (VECTOR_SPACE uint*)(changes + 2 * n);
  uint step;
  const float ratio = weakest_pivot(lu, n, n, largest, &step, scratch);
  bool has_faded = (is_symmetric ? ratio * ratio : ratio) > suspect_ratio(n);
  const uint tried = has_faded ? 0 : n;
  FOR_OWN(j, 0, tried) {
    probes[j] = probes[n + j] = (2 + noise(n, j)) * rsqrt(largest[j]);
    if (!is_symmetric) swaps[j] = pivots[crew->matrix * n + j];
  }
  synchronize();
  FOR_SHARE(i, crew, tried) rows[i] = is_symmetric ? i : row_at(i, swaps);
  for (uint round = 0; ratio > 0 && !has_faded && round < MOST_ROUNDS; ++round) {
    synchronize();
    for (uint i = share_start(crew, n) + clkit_local_id() / ROW_TEAM; i < share_end(crew, n);
         i += GROUP / ROW_TEAM) {
      const Two products = exact_products(a, is_symmetric, rows[i], n, probes);
      if (clkit_local_id() % ROW_TEAM == 0) changes[i] = products.x, changes[n + i] = products.y;
    }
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
