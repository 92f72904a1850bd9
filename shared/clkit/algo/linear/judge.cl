// What is asked of finished factors: whether they can be trusted, the condition number and the determinant.
//
// Rounding seldom leaves a pivot of exactly 0. So a small one only makes its matrix a suspect, and one group
// then tries the factors on a vector.
// Interface: 1
// Example defines: T=float GROUP=256 TEAM=32 HELD=32 RUN=16
// Example defines: T=double GROUP=1 TEAM=1 HELD=0 RUN=1

#include <clkit/algo/linear/common.h>

// About the chance that a random probe has so little of a null vector in it.
#define FADED 0x1p-24f
#define MOST_ROUNDS 32
#define TEAMS (GROUP > TEAM ? GROUP / TEAM : 1)

// A row that serves matrices of up to HELD rows keeps them and its vectors in local memory.
#if HELD
#define IN_VECTOR local
#define DECLARE_VECTORS(name, count, memory) \
  local T name[count * HELD];                \
  (void)memory
#define DECLARE_MATRIX(name) local T name[HELD * (HELD + 1)]
#else
#define IN_VECTOR global
#define DECLARE_VECTORS(name, count, memory) global T* const name = memory + get_group_id(0) * count * n
#define DECLARE_MATRIX(name) local T* const name = 0
#endif

// From -1 to 1.
CLKIT_INLINE T noise(uint i, uint j) {
  uint bits = (i + 1) * 0x9e3779b9 ^ (j + 1) * 0x85ebca6b;
  bits = (bits ^ bits >> 15) * 0xc2b2ae35;
  return (int)((bits ^ bits >> 13) * 0x27d4eb2f) * 0x1p-31f;
}

// As in common.hpp.
enum { SUM, LARGEST, LARGEST_OF_UPPER };

// A team takes a column. Its largest is NaN or infinite if one of its elements is.
kernel CLKIT_GROUP(GROUP, 1) void measure_columns(global const T* a, Steps of_a, uint rows, uint columns,
                                                  uint groups_each, uint measure, global T* out) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / groups_each;
  for (uint left = get_group_id(0) % groups_each * TEAMS; left < columns; left += groups_each * TEAMS) {
    IN_ANY_ORDER
    const uint j = left + clkit_local_id() / TEAM, end = j >= columns                  ? 0
                                                         : measure == LARGEST_OF_UPPER ? min(j + 1, rows)
                                                                                       : rows;
    global const T* column = a + place_of(of_a, matrix, 0, min(j, columns - 1));
    T sum = 0;
    uint key = 0;
#if GROUP > 1
#pragma unroll 8
#endif
    FOR_TEAM(i, 0, end, GROUP / TEAMS) {
      const uint candidate = magnitude_key(column[i]);
      sum += fabs(column[i]), key = candidate > key ? candidate : key;
    }
    sum = clkit_team_sum(sum, TEAM, scratch);
    key = clkit_team_max(key, TEAM, scratch);
    if (j < columns && clkit_local_id() % TEAM == 0)
      out[matrix * columns + j] = measure == SUM ? sum : magnitude_of(key);
  }
}

#if HELD
typedef uint Offset;
#else
typedef size_t Offset;
#endif

typedef struct {
  IN_VECTOR const T* first;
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

// x = a^-1 * x, for one triangle of a. A GPU takes STEPS columns at a time, and so waits less for memory.
#define STEPS (GROUP == 1 ? 1 : 8)
CLKIT_INLINE void substitute(Matrix a, uint n, bool is_upper, bool is_unit, IN_VECTOR T* x) {
  synchronize();
  for (uint done = 0; done < n; done += STEPS) {
#define PLACE(step) (is_upper ? n - 1 - min(done + (step), n - 1) : min(done + (step), n - 1))
    T known[STEPS];
    CLKIT_UNROLL for (uint p = 0; p < STEPS; ++p) {
      known[p] = x[PLACE(p)];
      CLKIT_UNROLL for (uint q = 0; q < p; ++q) known[p] -= at(a, PLACE(p), PLACE(q)) * known[q];
      if (!is_unit) known[p] /= at(a, PLACE(p), PLACE(p));
    }
    synchronize();
    CLKIT_UNROLL for (uint p = 0; p < STEPS; ++p) {
      if (clkit_local_id() == 0 && done + p < n) x[PLACE(p)] = known[p];
    }
    const uint rest = sub_sat(n, done + STEPS);
    FOR_OWN(i, is_upper ? 0 : n - rest, is_upper ? rest : n) {
      T value = x[i];
      CLKIT_UNROLL for (uint p = 0; p < STEPS; ++p) value -= at(a, i, PLACE(p)) * known[p];
      x[i] = value;
    }
    synchronize();
  }
}

// A group has up to RUN matrices. If they are `screened`, it passes over those whose status is 0.
CLKIT_INLINE size_t next_suspect(size_t matrix, size_t count, uint screened, global const uint* status) {
  const size_t end = min((get_group_id(0) + 1) * RUN, count);
  while (matrix < end && screened && status[matrix] == 0) ++matrix;
  return matrix < end ? matrix : count;
}
#define FOR_SUSPECTS(matrix)                                                                         \
  for (size_t matrix = next_suspect(get_group_id(0) * RUN, count, screened, status); matrix < count; \
       matrix = next_suspect(matrix + 1, count, screened, status))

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

// Row i of a * x, as if in twice the precision. Each element of a is moved by up to `jitter` times itself.
CLKIT_INLINE T exact_product(Matrix a, bool is_symmetric, uint i, uint n, T jitter, IN_VECTOR const T* x) {
  T sum = 0, lost = 0;
#if !ON_CPU
#pragma unroll 8
#endif
  for (uint j = 0; j < n; ++j) {
    const T element = is_symmetric && j > i ? at(a, j, i) : at(a, i, j);
    // As an fma, which no compiler joins with the sum.
    const T term = fma(element, x[j], (T)0), next = sum + term, taken = next - sum;
    lost += (sum - (next - taken)) + (term - taken) + fma(element, x[j], -term) + jitter * noise(i, j) * term;
    sum = next;
  }
  return sum + lost;
}

// A probe goes through rounds of probe -= (L * U)^-1 * P * a * probe. It fades if the factors give a right
// digit, but a null vector of a stays in it for ever. A second probe must fade too, with a's elements moved
// by what rounding could do to them. Without pivots the factors are Cholesky's, and L is the transpose of U.
kernel CLKIT_GROUP(GROUP, 1) void judge_factors(global const T* factors, Steps of_factors, uint n,
                                                ulong count, uint screened, global const uint* pivots,
                                                global const T* all_largest, global const T* input,
                                                Steps of_input, global T* room, global uint* status) {
  CLKIT_GROUP_SCRATCH(scratch);
  const bool is_symmetric = pivots == 0;
  DECLARE_MATRIX(held_factors);
  DECLARE_MATRIX(held_input);
  DECLARE_VECTORS(probe, 4, room);
  IN_VECTOR T* change = probe + n;
  IN_VECTOR uint *rows = (IN_VECTOR uint*)(change + n), *swaps = rows + n;  // the rows of a, as P orders them
  FOR_SUSPECTS(matrix) {
    const Matrix lu = matrix_of(factors, of_factors, matrix, n, n, held_factors);
    const Matrix a = matrix_of(input, of_input, matrix, n, n, held_input);
    global const T* largest = all_largest + matrix * n;
    uint step, faded = 0, round = 0;
    const float ratio = weakest_pivot(lu, n, n, largest, &step, scratch);
    if ((is_symmetric ? ratio * ratio : ratio) > suspect_ratio(n)) faded = 2;
    FOR_OWN(i, 0, faded < 2 ? n : 0) rows[i] = i, swaps[i] = is_symmetric ? i : pivots[matrix * n + i];
    synchronize();
    for (uint k = 0; k < (clkit_local_id() == 0 && faded < 2 ? n : 0); ++k) {
      const uint other = swaps[k], row = rows[other];
      rows[other] = rows[k], rows[k] = row;
    }
    while (ratio > 0 && faded < 2 && round < MOST_ROUNDS) {
      FOR_OWN(j, 0, round == 0 ? n : 0) probe[j] = (2 + noise(n, j)) * rsqrt(largest[j]);
      synchronize();
      FOR_OWN(i, 0, n) change[i] = exact_product(a, is_symmetric, rows[i], n, faded * 2 * EPSILON, probe);
      substitute(is_symmetric ? transposed(lu) : lu, n, false, !is_symmetric, change);
      substitute(lu, n, true, false, change);
      T left = 0;
      FOR_OWN(j, 0, n) left += fabs(probe[j] -= change[j]) * sqrt(largest[j]);
      left = clkit_group_sum(left, scratch);
      faded += left < FADED;
      round = left < FADED ? 0 : isfinite(left) ? round + 1 : MOST_ROUNDS;
    }
    synchronize();
    if (clkit_local_id() == 0) status[matrix] = faded == 2 ? 0 : step + 1;
  }
}

// Estimates the least singular value of the triangle r, with its columns scaled to length 1, by one round of
// inverse iteration.
kernel CLKIT_GROUP(GROUP, 1) void judge_rank(global const T* factors, Steps of_factors, uint n, uint columns,
                                             ulong count, uint screened, global T* largest, global T* room,
                                             global uint* status) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_MATRIX(held);
  DECLARE_VECTORS(probe, 1, room);
  FOR_SUSPECTS(matrix) {
    const Matrix r = matrix_of(factors, of_factors, matrix, n, n, held);
    global T* lengths = largest + matrix * columns;
    uint step;
    const float ratio = weakest_pivot(r, n, columns, lengths, &step, scratch);
    const uint tried = ratio > 0 && ratio <= suspect_ratio(n) ? n : 0;
    FOR_OWN(j, 0, tried) {
      T squares = 0;
      for (uint i = 0; i <= j; ++i) squares += at(r, i, j) / lengths[j] * (at(r, i, j) / lengths[j]);
      lengths[j] *= sqrt(squares);
      probe[j] = noise(n, j) * EPSILON;
    }
    substitute(r, tried, true, false, probe);
    T squares = 0;
    FOR_OWN(j, 0, tried) probe[j] *= lengths[j], squares += probe[j] * probe[j];
    const T scale = rsqrt(clkit_group_sum(squares, scratch));
    FOR_OWN(j, 0, tried) probe[j] = probe[j] * scale * lengths[j];
    substitute(transposed(r), tried, false, false, probe);
    squares = 0;
    FOR_OWN(j, 0, tried) squares += probe[j] * probe[j];
    squares = clkit_group_sum(squares, scratch);

    const bool is_regular = ratio > 0 && (tried == 0 || (scale > 0 && rsqrt(squares) > 4 * EPSILON));
    synchronize();
    if (clkit_local_id() == 0) status[matrix] = is_regular ? 0 : step + 1;
  }
}

// Hager's method: climbs from column to column of the inverse, towards the largest. The last round tries
// Higham's alternating vector. The swaps only reorder those columns, so they are left out.
kernel CLKIT_GROUP(GROUP, 1) void estimate_condition(global const T* factors, Steps of_factors, uint n,
                                                     global const T* column_sums, global const uint* status,
                                                     global T* room, global T* estimates) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0);
  DECLARE_MATRIX(held);
  const Matrix lu = matrix_of(factors, of_factors, matrix, n, n, held);
  const uint last = 4;
  DECLARE_VECTORS(x, 1, room);

  T norm = 0, estimate = 0;
  FOR_OWN(j, 0, n) norm = fmax(norm, column_sums[matrix * n + j]);
  norm = clkit_group_max(norm, scratch);
  // The vectors are scaled so that they neither overflow nor vanish.
  const T scale = sqrt(norm);
  uint column = 0;
  for (uint round = 0; round <= last; ++round) {
    FOR_OWN(i, 0, n) {
      const T alternating = (i % 2 ? -1 : 1) * (1 + (T)i / n) / (1.5f * n);
      x[i] = scale * (round == 0 ? (T)1 / n : round == last ? alternating : i == column);
    }
    substitute(lu, n, false, true, x);
    substitute(lu, n, true, false, x);
    T sum = 0;
    FOR_OWN(i, 0, n) sum += fabs(x[i]), x[i] = copysign(scale, x[i]);
    estimate = fmax(estimate, clkit_group_sum(sum, scratch) * scale);

    const uint climbing = round + 1 < last ? n : 0;
    substitute(transposed(lu), climbing, false, false, x);
    substitute(transposed(lu), climbing, true, true, x);
    ulong key = 0;
    FOR_OWN(i, 0, climbing) key = max(key, upsample(magnitude_key(x[i]), (uint)i));
    column = clkit_group_max(key, scratch);
  }
  if (clkit_local_id() == 0) estimates[matrix] = status[matrix] ? INFINITY : estimate;
}

// A work-item takes a matrix. The exponent is kept apart, so nothing overflows on the way.
kernel CLKIT_GROUP(GROUP, 1) void determinant(global const T* factors, Steps of_factors, uint n, ulong count,
                                              uint power, global const uint* pivots, global T* values,
                                              global T* signs, global T* logarithms) {
  const size_t matrix = get_global_id(0);
  if (matrix >= count) return;
  T fraction = 0.5f;
  int exponent = 1;
  for (uint k = 0; k < n; ++k) {
    int of_pivot, of_product;
    const T pivot = frexp(factors[place_of(of_factors, matrix, k, k)], &of_pivot);
    const T factor = power == 2 ? pivot * pivot : pivots[matrix * n + k] == k ? pivot : -pivot;
    fraction = frexp(fraction * factor, &of_product);
    exponent += (int)power * of_pivot + of_product;
  }
  values[matrix] = ldexp(fraction, exponent);
  signs[matrix] = isnan(fraction) ? fraction : sign(fraction);
  logarithms[matrix] = log(2 * fabs(fraction)) + (exponent - 1) * log((T)2);
}
