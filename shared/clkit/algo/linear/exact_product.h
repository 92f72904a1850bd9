// P * a * x for two probes, as if in twice the precision. For the second, each element of a is moved by what
// rounding could do to it. A symmetric matrix has only its lower triangle.
#pragma once

#include <clkit/algo/linear/substitution.h>
#include <clkit/cl/lanes.h>

#define FOR_PROBES(v) CLKIT_UNROLL for (uint v = 0; v < 2; ++v)

// A CPU has a row in each lane. Elsewhere there is one lane.
typedef CLKIT_WIDEN(T) Rows;

// From -1 to 1.
CLKIT_INLINE Rows noise_of_rows(uintn i, uint j) {
  uintn bits = (i + 1) * 0x9e3779b9 ^ (j + 1) * 0x85ebca6b;
  bits = (bits ^ bits >> 15) * 0xc2b2ae35;
  const floatn noise = convert_floatn(CLKIT_WIDEN(as_int)((bits ^ bits >> 13) * 0x27d4eb2f)) * 0x1p-31f;
  return CLKIT_WIDEN(CLKIT_JOIN(convert_, T))(noise);
}
CLKIT_INLINE T noise(uint i, uint j) {
  const CLKIT_LANES_OF(T) same = {noise_of_rows(i, j)};
  return same.lane[0];
}

// Adds element * x to a sum, and what rounding loses to `lost`.
CLKIT_INLINE void add_exactly(Rows* sum, Rows* lost, Rows element, Rows x, Rows jitter) {
  // As an fma, which no compiler joins with the sum.
  const Rows term = fma(element, x, (Rows)0), next = *sum + term, taken = next - *sum;
  *lost += (*sum - (next - taken)) + (term - taken) + fma(element, x, -term) + jitter * term;
  *sum = next;
}

// Adds a's element (i, j) to the sums of both probes.
CLKIT_INLINE void add_terms(Rows* sum, Rows* lost, Rows element, uintn i, uint j, uint n,
                            VECTOR_SPACE const T* x) {
  FOR_PROBES(v)
  add_exactly(sum + v, lost + v, element, x[(Offset)v * n + j], v ? 2 * EPSILON * noise_of_rows(i, j) : 0);
}

#if GROUP == 1

// What multiply_exactly needs to know of place i: here, just its swap.
CLKIT_INLINE uint order_at(uint i, global const uint* swaps) { return swaps[i]; }

// The columns of a square of a, read along whichever side is dense.
CLKIT_INLINE void load_square(Rows* columns, Matrix a, bool is_symmetric, uint n, uint top, uint left) {
  const Matrix side = is_symmetric && left > top ? transposed(a) : a;
  const bool is_whole = max(top, left) + CLKIT_LANES <= n && !(is_symmetric && top == left);
  if (is_whole && (side.row == 1 || side.column == 1)) {
    global const T* first = side.first + top * side.row + left * side.column;
    Rows square[CLKIT_LANES];
    CLKIT_FOR_LANES(k) square[k] = clkit_load(first + k * (side.row == 1 ? side.column : side.row));
    if (side.row != 1) clkit_transpose_lanes(square);
    CLKIT_FOR_LANES(k) columns[k] = square[k];
    return;
  }
  for (uint j = left; j < min(left + CLKIT_LANES, n); ++j) {
    CLKIT_LANES_OF(T) column = {0};
    for (uint i = top; i < min(top + CLKIT_LANES, n); ++i)
      column.lane[i - top] = is_symmetric && j > i ? at(a, j, i) : at(a, i, j);
    columns[j - left] = column.all;
  }
}

CLKIT_INLINE void multiply_exactly(const Crew* crew, Matrix a, bool is_symmetric, uint n,
                                   global const uint* order, global const T* x, global T* products) {
  (void)crew;
  for (uint top = 0; top < n; top += CLKIT_LANES) {
    Rows sum[2] = {0}, lost[2] = {0}, columns[CLKIT_LANES];
    for (uint left = 0; left < n; left += CLKIT_LANES) {
      load_square(columns, a, is_symmetric, n, top, left);
      for (uint j = left; j < min(left + CLKIT_LANES, n); ++j)
        add_terms(sum, lost, columns[j - left], top + clkit_lane_numbers(), j, n, x);
    }
    FOR_PROBES(v) {
      const CLKIT_LANES_OF(T) total = {sum[v] + lost[v]};
      FOR_OWN(i, top, min(top + CLKIT_LANES, n)) products[(Offset)v * n + i] = total.lane[i - top];
    }
  }
  FOR_OWN(i, 0, n) FOR_PROBES(v) SWAP(products[(Offset)v * n + i], products[(Offset)v * n + order[i]]);
}

#else

// In a large matrix, NVIDIA's warps each read along a row.
#if CLKIT_NVIDIA_SM && !HELD && (SHARED || GROUP >= 512)
#define ROW_TEAM CLKIT_WARP
#else
#define ROW_TEAM 1
#endif

// What multiply_exactly needs to know of place i: the row of a that the swaps bring there.
CLKIT_INLINE uint order_at(uint i, VECTOR_SPACE const uint* swaps) {
  uint row = swaps[i];
  for (uint k = i; k-- > 0;) row = swaps[k] == row ? k : row;
  return row;
}

// A group computes its share of the products.
CLKIT_INLINE void multiply_exactly(const Crew* crew, Matrix a, bool is_symmetric, uint n,
                                   VECTOR_SPACE const uint* order, VECTOR_SPACE const T* x,
                                   VECTOR_SPACE T* products) {
  for (uint place = share_start(crew, n) + clkit_local_id() / ROW_TEAM; place < share_end(crew, n);
       place += GROUP / ROW_TEAM) {
    const uint i = order[place];
    T sum[2] = {0}, lost[2] = {0};
#if !ON_CPU && HELD
#pragma unroll 2
#elif !ON_CPU
#pragma unroll 8
#endif
    for (uint j = clkit_local_id() % ROW_TEAM; j < n; j += ROW_TEAM)
      add_terms(sum, lost, is_symmetric && j > i ? at(a, j, i) : at(a, i, j), i, j, n, x);
#if ROW_TEAM > 1
    for (uint distance = 1; distance < ROW_TEAM; distance *= 2) FOR_PROBES(v) {
        lost[v] += clkit_shuffle(lost[v], clkit_lane() ^ distance);
        add_exactly(sum + v, lost + v, clkit_shuffle(sum[v], clkit_lane() ^ distance), 1, 0);
      }
#endif
    if (clkit_local_id() % ROW_TEAM == 0) FOR_PROBES(v) products[v * n + place] = sum[v] + lost[v];
  }
}

#endif
