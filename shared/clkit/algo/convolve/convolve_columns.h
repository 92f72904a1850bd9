// The column filter, on vectors of WIDTH floats in ROWS rows at once. A row's last vector overlaps the one
// before it, rather than pass the row's end. So none is longer than the WIDEST that the picture holds.
#pragma once

#if WIDTH < WIDEST
#define CLKIT_LANES WIDTH
#else
#define CLKIT_LANES WIDEST
#endif
#include <clkit/algo/convolve/convolve_geometry.h>
#include <clkit/cl/lanes.h>

// Filters the columns at x, for the rows from y on. The rows share a window that slides up the
// picture, so each tap costs one load.
CLKIT_INLINE void filter_down(floatn sums[ROWS], global const float* in, global const float* column_taps,
                              Geometry geometry, Index x, Index y) {
  const Index taps = geometry.column_tap_count, newest = y + PIXELS_AFTER(taps);
  floatn window[ROWS];
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    sums[i] = 0;
    if (i > 0) window[i - 1] = clkit_load(nearest_row(in, geometry, newest + i) + x);
  }
  for (Index k = 0; k < taps; ++k) {
#pragma unroll
    for (int i = ROWS - 1; i > 0; --i) window[i] = window[i - 1];
    window[0] = clkit_load(nearest_row(in, geometry, newest - k) + x);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) sums[i] += column_taps[geometry.column_taps_offset + k] * window[i];
  }
}
