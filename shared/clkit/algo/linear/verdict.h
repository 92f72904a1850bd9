// The verdict of one group on a matrix's factors: 0, or else the step that fails, counted from 1.
//
// Rounding seldom leaves a pivot of exactly 0. So a small one only makes its matrix a suspect, and the
// factors are then tried on a vector.
#pragma once

#include <clkit/algo/linear/common.h>
#include <clkit/cl/nvidia/warp.h>

// About the chance that a random probe has so little of a null vector in it.
#define FADED 0x1p-24f
#define MOST_ROUNDS 32
// The room that verdict_on_factors takes: two probes, their changes, and the order of the rows.
#define PROBE_VECTORS 5

// A row that serves matrices of up to HELD rows keeps them in local memory; one for LONGEST, only the
// vectors.
#if HELD
#define LONGEST HELD
#define MATRIX_SPACE local
#else
#define MATRIX_SPACE global
#endif
#if LONGEST
#define VECTOR_SPACE local
#else
#define VECTOR_SPACE global
#endif
#define HELD_ELEMENTS (HELD * (HELD + 1))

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

#if HELD
typedef uint Offset;
#else
typedef size_t Offset;
#endif

typedef struct {
  MATRIX_SPACE const T* first;
  Offset row, column;
} Matrix;

CLKIT_INLINE Matrix matrix_of(global const T* a, Steps steps, size_t matrix, uint rows, uint columns,
                              local T* room) {
  a += place_of(steps, matrix, 0, 0);
#if HELD
  FOR_OWN(i, 0, rows) {
    T row[HELD];
    FOR_EACH(j, HELD) row[j] = j < columns ? a[i * steps.row + j * steps.column] : 0;
    FOR_EACH(j, HELD) room[j * (HELD + 1) + i] = row[j];
  }
  synchronize();
  return (Matrix){room, 1, HELD + 1};
#else
  (void)rows, (void)columns, (void)room;
  return (Matrix){a, steps.row, steps.column};
#endif
}
CLKIT_INLINE Matrix transposed(Matrix a) { return (Matrix){a.first, a.column, a.row}; }
CLKIT_INLINE T at(Matrix a, Offset i, Offset j) { return a.first[i * a.row + j * a.column]; }

// A GPU substitutes STEPS columns at a time, and so waits less for memory.
#define HAS_WARPS (CLKIT_NVIDIA_SM > 0 && GROUP >= 32)
#if GROUP == 1
#define STEPS 1
#elif ON_CPU || HELD
#define STEPS 2
#else
#define STEPS (HAS_WARPS ? 32 : 8)
#endif
#define PLACE(step) (is_upper ? n - 1 - min(done + (step), n - 1) : min(done + (step), n - 1))
#define FOR_STEPS(p, steps) CLKIT_UNROLL for (uint p = 0; p < (steps); ++p)
#define MOST_VECTORS 2
#define FOR_VECTORS(v) CLKIT_UNROLL for (uint v = 0; v < MOST_VECTORS; ++v) if (v < count)

// These two find the unknowns of a block of columns, which follows the first `done`.
CLKIT_INLINE void solve_alone(Matrix a, uint n, uint done, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                              uint count) {
  for (uint v = 0; v < (clkit_local_id() == 0 ? count : 0); ++v, x += n) {
    T known[STEPS];
    FOR_STEPS(p, STEPS) {
      known[p] = x[PLACE(p)];
      FOR_STEPS(q, p) known[p] -= at(a, PLACE(p), PLACE(q)) * known[q];
      if (!is_unit) known[p] /= at(a, PLACE(p), PLACE(p));
    }
    FOR_STEPS(p, STEPS) if (done + p < n) x[PLACE(p)] = known[p];
  }
}

#if HAS_WARPS
#define WARP_STEPS (HELD ? HELD : CLKIT_WARP)
CLKIT_INLINE void solve_by_warp(Matrix a, uint n, uint done, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                                uint count) {
  if (clkit_warp() > 0) return;
  const uint lane = clkit_lane(), i = PLACE(lane);
  const T diagonal = is_unit ? 1 : at(a, i, i);
  T row[WARP_STEPS], own[MOST_VECTORS];
  FOR_STEPS(p, WARP_STEPS) row[p] = at(a, i, PLACE(p));
  FOR_VECTORS(v) own[v] = x[v * n + i];
  FOR_STEPS(p, WARP_STEPS) {
    if (done + p + 1 >= n) continue;
    FOR_VECTORS(v) {
      const T known = clkit_shuffle(own[v] / diagonal, p);
      if (lane > p) own[v] -= row[p] * known;
    }
  }
  clkit_warp_barrier();
  FOR_VECTORS(v) if (done + lane < n) x[v * n + i] = own[v] / diagonal;
}
#endif

// x = a^-1 * x, for one triangle of a, and `count` vectors that follow each other.
CLKIT_INLINE void substitute(Matrix a, uint n, bool is_upper, bool is_unit, VECTOR_SPACE T* x, uint count) {
  synchronize();
#if HAS_WARPS && HELD
  // For one vector a warp would cost small_qr more than it saves. The loop runs once, but keeps the compiler
  // from holding the rows in registers between calls.
  if (count > 1) {
    for (uint done = 0; done < n; done += HELD) {
      solve_by_warp(a, n, done, is_upper, is_unit, x, count);
      synchronize();
    }
    return;
  }
#endif
  for (uint done = 0; done < n; done += STEPS) {
#if HAS_WARPS && !HELD
    solve_by_warp(a, n, done, is_upper, is_unit, x, count);
#else
    solve_alone(a, n, done, is_upper, is_unit, x, count);
#endif
    synchronize();
    T known[MOST_VECTORS][STEPS];
    FOR_VECTORS(v) FOR_STEPS(p, STEPS) known[v][p] = x[v * n + PLACE(p)];
    const uint rest = sub_sat(n, done + STEPS);
    FOR_OWN(i, is_upper ? 0 : n - rest, is_upper ? rest : n) {
      T row[STEPS];
      FOR_STEPS(p, STEPS) row[p] = at(a, i, is_upper ? n - 1 - done - p : done + p);
      FOR_VECTORS(v) {
        T value = x[(Offset)v * n + i];
        FOR_STEPS(p, STEPS) value -= row[p] * known[v][p];
        x[(Offset)v * n + i] = value;
      }
    }
    synchronize();
  }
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

// In a large matrix, NVIDIA's warps each read along a row, and then add up their floats as doubles.
#define ROW_TEAM (CLKIT_NVIDIA_SM && !HELD && !IS_DOUBLE && GROUP >= 512 ? 32 : 1)

// Row i of a * x, as if in twice the precision, for both probes. For the second, each element of a is moved
// by what rounding could do to it.
CLKIT_INLINE Two exact_products(Matrix a, bool is_symmetric, uint i, uint n, VECTOR_SPACE const T* x,
                                local uint* scratch) {
  T sum[2] = {0}, lost[2] = {0};
  uint j = clkit_local_id() % ROW_TEAM;
#define JITTER(i, j) (2 * EPSILON * noise(i, j))
#define ADD_TERM(sum, lost, element, j) \
  add_exactly(sum, lost, element, x[(Offset)v * n + j], v ? JITTER(i, j) : 0)
#if GROUP == 1  // a CPU keeps a sum in each lane of its vectors
#define PARTS 32
  T sums[2][PARTS] = {{0}}, losses[2][PARTS] = {{0}}, elements[PARTS];
  for (; j + PARTS <= n; j += PARTS) {
    if (a.column == 1 && (!is_symmetric || j + PARTS <= i)) {
      for (size_t k = 0; k < PARTS; ++k) elements[k] = a.first[i * a.row + j + k];
    } else {
#pragma clang loop vectorize(disable)
      for (uint k = j; k < j + PARTS; ++k)
        elements[k - j] = is_symmetric && k > i ? at(a, k, i) : at(a, i, k);
    }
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
  FOR_PROBES(v) sum[v] = clkit_team_sum((double)sum[v] + lost[v], ROW_TEAM, scratch), lost[v] = 0;
#else
  (void)scratch;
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
CLKIT_INLINE uint verdict_on_factors(Matrix lu, Matrix a, uint n, global const uint* pivots,
                                     size_t first_pivot, global const T* largest, VECTOR_SPACE T* probes,
                                     local uint* scratch) {
  const bool is_symmetric = pivots == 0;
  VECTOR_SPACE T* changes = probes + 2 * n;
  VECTOR_SPACE uint *swaps = (VECTOR_SPACE uint*)changes, *rows = (VECTOR_SPACE uint*)(changes + 2 * n);
  uint step;
  const float ratio = weakest_pivot(lu, n, n, largest, &step, scratch);
  bool has_faded = (is_symmetric ? ratio * ratio : ratio) > suspect_ratio(n);
  const uint tried = has_faded ? 0 : n;
  FOR_OWN(j, 0, tried) {
    probes[j] = probes[n + j] = (2 + noise(n, j)) * rsqrt(largest[j]);
    if (!is_symmetric) swaps[j] = pivots[first_pivot + j];
  }
  synchronize();
  FOR_OWN(i, 0, tried) rows[i] = is_symmetric ? i : row_at(i, swaps);
  for (uint round = 0; ratio > 0 && !has_faded && round < MOST_ROUNDS; ++round) {
    synchronize();
    for (uint i = clkit_local_id() / ROW_TEAM; i < n; i += GROUP / ROW_TEAM) {
      const Two products = exact_products(a, is_symmetric, rows[i], n, probes, scratch);
      if (clkit_local_id() % ROW_TEAM == 0) changes[i] = products.x, changes[n + i] = products.y;
    }
    substitute(is_symmetric ? transposed(lu) : lu, n, false, !is_symmetric, changes, 2);
    substitute(lu, n, true, false, changes, 2);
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
CLKIT_INLINE uint verdict_on_rank(Matrix r, uint n, uint columns, global T* lengths, VECTOR_SPACE T* probe,
                                  local uint* scratch) {
  uint step;
  const float ratio = weakest_pivot(r, n, columns, lengths, &step, scratch);
  const uint tried = ratio > 0 && ratio <= suspect_ratio(n) ? n : 0;
  FOR_OWN(j, 0, tried) {
    T squares = 0;
    for (uint i = 0; i <= j; ++i) squares += at(r, i, j) / lengths[j] * (at(r, i, j) / lengths[j]);
    lengths[j] *= sqrt(squares);
    probe[j] = noise(n, j) * EPSILON;
  }
  substitute(r, tried, true, false, probe, 1);
  T squares = 0;
  FOR_OWN(j, 0, tried) probe[j] *= lengths[j], squares += probe[j] * probe[j];
  const T scale = rsqrt(clkit_group_sum(squares, scratch));
  FOR_OWN(j, 0, tried) probe[j] = probe[j] * scale * lengths[j];
  substitute(transposed(r), tried, false, false, probe, 1);
  squares = 0;
  FOR_OWN(j, 0, tried) squares += probe[j] * probe[j];
  squares = clkit_group_sum(squares, scratch);

  const bool is_regular = ratio > 0 && (tried == 0 || (scale > 0 && rsqrt(squares) > 4 * EPSILON));
  synchronize();
  return is_regular ? 0 : step + 1;
}
