// The kernels around a panel's elimination, which every device shares. Dimension 1 counts matrices.
#pragma once

#include <clkit/algo/invert/pivoting.h>

// The panel is rows [top, top + PANEL) of the band [band_top, band_end). No step is past band_end.
#define PANEL_PARAMETERS                                                                       \
  uint n, uint top, uint band_top, uint band_end, global T *work, global uint *step_of_column, \
      global uint *column_of_step, global T *pivots, global T *factors

// The band's other rows must now get the panel's column operations. Those are a product: each row's
// elements in the pivot columns, which are moved to `factors`, times the panel.
CLKIT_INLINE void take_band_factors(global T* work, uint n, uint top, uint band_top, uint band_end,
                                    local const uint* columns, global T* factors) {
  factors += get_global_id(1) * (band_end - band_top) * PANEL;
  for (uint i = get_local_id(0); i < (band_end - band_top) * PANEL; i += GROUP) {
    const uint row = band_top + i / PANEL, step = i % PANEL;
    const bool wanted = row - top >= PANEL && top + step < band_end;
    global T* element = work + (size_t)row * n + (wanted ? columns[step] : 0);
    factors[i] = wanted ? *element : 0;
    if (wanted) *element = 0;
  }
}

// A work-item updates SPAN neighbouring columns of PANEL rows. Dimension 2 counts those sets of rows.
kernel CLKIT_GROUP(UPDATE_GROUP, 1) void update_band(uint n, uint top, uint band_top, uint band_end,
                                                     global T* work, global const T* restrict factors) {
  const uint left = get_global_id(0) * SPAN, first = band_top + get_global_id(2) * PANEL;
  if (left >= n || first == top) return;
  work += get_global_id(1) * n * n;
  factors += (get_global_id(1) * (band_end - band_top) + first - band_top) * PANEL;
  global const T* restrict panel = work + (size_t)top * n;
  global T* restrict rows = work + (size_t)first * n;
  const uint last_step = min(band_end - top, (uint)PANEL) - 1,
             last_row = min(band_end - first, (uint)PANEL) - 1;

#if SPAN == 1
  // Every read goes out before the first write.
  T from_panel[PANEL], sums[PANEL];
#pragma unroll
  for (uint i = 0; i < PANEL; ++i) {
    from_panel[i] = panel[(size_t)min(i, last_step) * n + left];
    sums[i] = rows[(size_t)min(i, last_row) * n + left];
  }
#pragma unroll
  for (uint row = 0; row < PANEL; ++row) {
    if (row > last_row) continue;
#pragma unroll
    for (uint step = 0; step < PANEL; ++step) sums[row] += factors[row * PANEL + step] * from_panel[step];
    rows[(size_t)row * n + left] = sums[row];
  }
#else
  for (size_t row = 0; row <= last_row; ++row) {
    for (size_t column = left; column < min(left + SPAN, n); ++column) {
      T sum = rows[row * n + column];
#pragma unroll
      for (uint step = 0; step < PANEL; ++step) {
        sum += factors[row * PANEL + step] * panel[(size_t)min(step, last_step) * n + column];
      }
      rows[row * n + column] = sum;
    }
  }
#endif
}

// The same move for a block of `steps` finished rows, whose product is a gemm. Dimension 2 counts rows.
kernel CLKIT_GROUP(UPDATE_GROUP, 1) void take_factors(uint n, uint first_row, uint first_step, uint steps,
                                                      global T* work, global const uint* column_of_step,
                                                      global T* factors, ulong factors_offset) {
  const size_t matrix = get_global_id(1), row = get_global_id(2), first = get_global_id(0) * SPAN;
  work += (matrix * n + first_row + row) * n;
  factors += factors_offset + matrix * n * n + row * steps;
  for (size_t step = first; step < min(first + SPAN, (size_t)steps); ++step) {
    global T* element = work + column_of_step[matrix * n + first_step + step];
    factors[step] = *element;
    *element = 0;
  }
}
