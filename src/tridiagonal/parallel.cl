// One group of GROUP work-items to a system. Each work-item boils its ROWS rows down to one, in
// registers, and the group solves those by parallel cyclic reduction (Hockney and Jesshope, 1981).
// With ROWS = 1 that is all that happens.
//
// Example defines: GROUP=128 ROWS=1 LENGTH=100
// Example defines: GROUP=128 ROWS=4 LENGTH=512

#include "row.h"

#define WHOLE_VECTORS (ROWS % 4 == 0 && LENGTH % 4 == 0)

// Rows past the end of the system get the value `padding`.
CLKIT_INLINE void load_rows(global const float* system, uint first, float padding, float values[ROWS]) {
#pragma unroll
  for (uint r = 0; r < ROWS; r += WHOLE_VECTORS ? 4 : 1) {
#if WHOLE_VECTORS
    vstore4(first + r < LENGTH ? *(global const float4*)&system[first + r] : (float4)padding, 0, &values[r]);
#else
    values[r] = first + r < LENGTH ? system[first + r] : padding;
#endif
  }
}

CLKIT_INLINE void store_rows(global float* system, uint first, const float values[ROWS]) {
#pragma unroll
  for (uint r = 0; r < ROWS; r += WHOLE_VECTORS ? 4 : 1) {
#if WHOLE_VECTORS
    if (first + r < LENGTH) *(global float4*)&system[first + r] = vload4(0, &values[r]);
#else
    if (first + r < LENGTH) system[first + r] = values[r];
#endif
  }
}

// Ties each row but the last to two unknowns only: the last of the work-item before, and its own last.
// The last row is left tied to the former, and to the first unknown of the work-item after.
CLKIT_INLINE void eliminate(const float a[ROWS], const float b[ROWS], const float c[ROWS],
                            const float d[ROWS], Row rows[ROWS]) {
  rows[0] = scaled_row(a[0], b[0], c[0], d[0]);
#pragma unroll
  for (int r = 1; r < ROWS; ++r) {
    const Row above = rows[r - 1];
    rows[r] = scaled_row(-a[r] * above.lower, b[r] - a[r] * above.upper, c[r], d[r] - a[r] * above.right);
  }
#pragma unroll
  for (int r = ROWS - 3; r >= 0; --r) {
    const Row own = rows[r], below = rows[r + 1];
    rows[r] = (Row){own.lower - own.upper * below.lower, -own.upper * below.upper,
                    own.right - own.upper * below.right};
  }
}

// The work-item's row is tied to those of its two neighbours. Each level doubles that distance, until
// no row has a neighbour left.
CLKIT_INLINE float solve_in_group(Row own, local Row* shared) {
  const uint item = get_local_id(0);
#pragma unroll
  for (uint stride = 1; stride < GROUP; stride *= 2) {
    shared[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    own = skip_neighbours(item >= stride ? shared[item - stride] : empty_row(), own,
                          item + stride < GROUP ? shared[item + stride] : empty_row());
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return own.right;
}

kernel CLKIT_GROUP(GROUP, 1) void solve_systems(global const float* restrict a,
                                                global const float* restrict b,
                                                global const float* restrict c,
                                                global const float* restrict d, global float* restrict x) {
  local Row shared[GROUP];
  const size_t system = get_group_id(0) * LENGTH;
  const uint item = get_local_id(0), first = item * ROWS;

  float own_a[ROWS], own_b[ROWS], own_c[ROWS], own_d[ROWS], own_x[ROWS];
  load_rows(a + system, first, 0, own_a);
  load_rows(b + system, first, 1, own_b);
  load_rows(c + system, first, 0, own_c);
  load_rows(d + system, first, 0, own_d);
  Row rows[ROWS];
  eliminate(own_a, own_b, own_c, own_d, rows);

  // Taking in the next work-item's first row ties the last rows to each other alone.
  Row last = rows[ROWS - 1];
#if ROWS > 1
  local Row first_rows[GROUP];
  first_rows[item] = rows[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  const Row next = item + 1 < GROUP ? first_rows[item + 1] : empty_row();
  last = scaled_row(last.lower, 1 - last.upper * next.lower, -last.upper * next.upper,
                    last.right - last.upper * next.right);
#endif
  own_x[ROWS - 1] = solve_in_group(last, shared);

#if ROWS > 1
  local float last_unknowns[GROUP];
  last_unknowns[item] = own_x[ROWS - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  const float before = item > 0 ? last_unknowns[item - 1] : 0;
#pragma unroll
  for (int r = 0; r < ROWS - 1; ++r) own_x[r] = solve_row(rows[r], before, own_x[ROWS - 1]);
#endif
  store_rows(x + system, first, own_x);
}
