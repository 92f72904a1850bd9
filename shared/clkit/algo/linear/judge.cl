// What is asked of finished factors: whether they can be trusted, the condition number and the determinant.
// Interface: 1
// Example defines: T=float GROUP=256 TEAM=32 HELD=32
// Example defines: CLKIT_NVIDIA_SM=90 T=float GROUP=512 TEAM=32 HELD=0 LONGEST=1024
// Example defines: CLKIT_NVIDIA_SM=90 T=double GROUP=256 TEAM=32 HELD=0 SHARED=1
// Example defines: T=double GROUP=1 TEAM=1 HELD=0 CLKIT_LANES=16

#include <clkit/algo/linear/verdict.h>

#define TEAMS (GROUP > TEAM ? GROUP / TEAM : 1)

#if LONGEST
#define DECLARE_VECTORS(name, count, memory) \
  local T name[count * LONGEST];             \
  (void)memory
#else
#define DECLARE_VECTORS(name, count, memory) global T* const name = memory + get_group_id(0) * count * n
#endif
#if HELD
#define DECLARE_MATRIX(name) local T name[HELD_ELEMENTS]
#else
#define DECLARE_MATRIX(name) local T* const name = 0
#endif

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

// In these four a crew takes a matrix.
kernel CLKIT_GROUP(GROUP, 1) void judge_factors(global const T* factors, Steps of_factors, uint n,
                                                global const uint* pivots, global const T* largest,
                                                global const T* input, Steps of_input, global T* room,
                                                uint crew_size, global uint* exchange, global uint* status,
                                                global uint* reported, ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_MATRIX(held_factors);
  DECLARE_MATRIX(held_input);
  DECLARE_VECTORS(probe, PROBE_VECTORS, room);
  Crew crew = join_crew(crew_size, n, exchange, scratch);
  const size_t matrix = crew.matrix;
  const Matrix lu = matrix_of(factors, of_factors, matrix, n, n, held_factors);
  const Matrix a = matrix_of(input, of_input, matrix, n, n, held_input);
  const uint verdict = verdict_on_factors(&crew, lu, a, n, pivots, largest + matrix * n, probe, scratch);
  if (leads(&crew)) record((Verdicts){status, reported, first_reported}, matrix, verdict);
}

kernel CLKIT_GROUP(GROUP, 1) void judge_rank(global const T* factors, Steps of_factors, uint n, uint columns,
                                             global const T* largest, global T* room, uint crew_size,
                                             global uint* exchange, global uint* status,
                                             global uint* reported, ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_MATRIX(held);
  DECLARE_VECTORS(probe, RANK_VECTORS, room);
  Crew crew = join_crew(crew_size, n, exchange, scratch);
  const size_t matrix = crew.matrix;
  const Matrix r = matrix_of(factors, of_factors, matrix, n, n, held);
  const uint verdict = verdict_on_rank(&crew, r, n, columns, largest + matrix * columns, probe, scratch);
  if (leads(&crew)) record((Verdicts){status, reported, first_reported}, matrix, verdict);
}

// The end of least squares, from the R of [a b]. It judges R's first n columns, and solves for the others.
kernel CLKIT_GROUP(GROUP, 1) void judge_and_solve(global const T* both, Steps of_both, uint n, uint sides,
                                                  global T* x, Steps of_x, global T* largest, global T* room,
                                                  global uint* status, global uint* reported,
                                                  ulong first_reported) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_MATRIX(held);
  DECLARE_VECTORS(unknowns, RANK_VECTORS, room);
  Crew crew = crew_of_one(get_group_id(0));
  const size_t matrix = crew.matrix;
  const Matrix r = matrix_of(both, of_both, matrix, n, n, held);
  largest += matrix * n;
  FOR_OWN(j, 0, n) {
    uint key = 0;
    for (uint i = 0; i <= j; ++i) key = max(key, magnitude_key(at(r, i, j)));
    largest[j] = magnitude_of(key);
  }
  const uint verdict = verdict_on_rank(&crew, r, n, n, largest, unknowns, scratch);
  if (leads(&crew)) record((Verdicts){status, reported, first_reported}, matrix, verdict);
  for (uint side = 0; side < sides; ++side) {
    FOR_OWN(i, 0, n) unknowns[i] = both[place_of(of_both, matrix, i, n + side)];
    substitute(&crew, r, n, true, false, unknowns, 1);
    FOR_OWN(i, 0, n) x[place_of(of_x, matrix, i, side)] = verdict ? NAN : unknowns[i];
  }
}

// Hager's method: climbs from column to column of the inverse, towards the largest. The last round tries
// Higham's alternating vector. The swaps only reorder those columns, so they are left out.
kernel CLKIT_GROUP(GROUP, 1) void estimate_condition(global const T* factors, Steps of_factors, uint n,
                                                     global const T* column_sums, global const uint* status,
                                                     global T* room, uint crew_size, global uint* exchange,
                                                     global T* estimates) {
  CLKIT_GROUP_SCRATCH(scratch);
  Crew crew = join_crew(crew_size, n, exchange, scratch);
  const size_t matrix = crew.matrix;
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
    substitute(&crew, lu, n, false, true, x, 1);
    substitute(&crew, lu, n, true, false, x, 1);
    T sum = 0;
    FOR_OWN(i, 0, n) sum += fabs(x[i]), x[i] = copysign(scale, x[i]);
    estimate = fmax(estimate, clkit_group_sum(sum, scratch) * scale);

    const uint climbing = round + 1 < last ? n : 0;
    substitute(&crew, transposed(lu), climbing, false, false, x, 1);
    substitute(&crew, transposed(lu), climbing, true, true, x, 1);
    ulong key = 0;
    FOR_OWN(i, 0, climbing) key = max(key, upsample(magnitude_key(x[i]), (uint)i));
    column = clkit_group_max(key, scratch);
  }
  if (leads(&crew)) estimates[matrix] = status[matrix] ? INFINITY : estimate;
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
