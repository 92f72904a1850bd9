// What the kernels that work on vectors of WIDTH floats, in ROWS rows at once, share.
#pragma once

#define T float
#include <clkit/algo/convolve/convolve_geometry.h>
#include <clkit/cl/typed_lanes.h>

CLKIT_INLINE Lanes load_nearest(global const float* row, long x, Geometry geometry) {
  if (x >= 0 && x + WIDTH <= geometry.width) return load_lanes(row + x);
  IndexedLanes values;
  for (int i = 0; i < WIDTH; ++i)
    values.lane[i] = row[nearest_in_row(x + i, geometry.width, geometry.channels)];
  return values.all;
}

CLKIT_INLINE void store_within(Lanes value, global float* row, long x, long width, bool stream) {
  if (x + WIDTH <= width) {
    stream_or_store_lanes(value, row + x, stream);
  } else {
    const IndexedLanes values = {value};
    for (int i = 0; x + i < width; ++i) row[x + i] = values.lane[i];
  }
}

// Filters the columns at x, for the rows from y on. The rows share a window that slides up the
// picture, so each tap costs one load.
CLKIT_INLINE void filter_down(Lanes sums[ROWS], global const float* in, global const float* column_taps,
                              Geometry geometry, long x, long y) {
  const long newest = y + PIXELS_AFTER(geometry.column_tap_count);
  Lanes window[ROWS];
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    sums[i] = 0;
    if (i > 0) window[i - 1] = load_nearest(nearest_row(in, geometry, newest + i), x, geometry);
  }
  for (long k = 0; k < geometry.column_tap_count; ++k) {
#pragma unroll
    for (int i = ROWS - 1; i > 0; --i) window[i] = window[i - 1];
    window[0] = load_nearest(nearest_row(in, geometry, newest - k), x, geometry);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) sums[i] += column_taps[geometry.column_taps_offset + k] * window[i];
  }
}
