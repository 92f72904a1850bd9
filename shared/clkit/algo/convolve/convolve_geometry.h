// What the convolution kernels share. They see a row as `width` floats, whatever its channels, and the
// range's third dimension counts the pictures.
#pragma once

// Where the host has found the arrays SMALL, 32 bits are enough, and fit in Midgard's few registers.
#if SMALL
typedef int Index;
#else
typedef long Index;
#endif

typedef struct {
  long offset, picture_step, row_step;
} Pictures;

typedef struct {
  Pictures in, out;
  long row_taps_offset, column_taps_offset;
  long rows, width, channels, row_tap_count, column_tap_count;
} Geometry;

// The taps before and after the middle one meet the pixels after and before it.
#define PIXELS_AFTER(taps) ((taps) / 2)
#define PIXELS_BEFORE(taps) (((taps)-1) / 2)

// Where row y of this work-item's picture starts.
CLKIT_INLINE long row_start(Pictures pictures, Index y) {
  return pictures.offset + (Index)get_global_id(2) * (Index)pictures.picture_step +
         y * (Index)pictures.row_step;
}

CLKIT_INLINE global const float* nearest_row(global const float* in, Geometry geometry, Index y) {
  const Index last = geometry.rows - 1;
  return in + row_start(geometry.in, y < 0 ? 0 : y < last ? y : last);
}
