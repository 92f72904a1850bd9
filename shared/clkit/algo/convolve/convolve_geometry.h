// What the convolution kernels share. They see a row as `width` floats, whatever its channels.
#pragma once

typedef struct {
  long in_offset, out_offset, row_taps_offset, column_taps_offset;
  long rows, width, channels, row_tap_count, column_tap_count;
} Geometry;

// The parameters that every kernel starts with.
#define CONVOLUTION                                                                                   \
  global const float* restrict in, global float* restrict out, global const float* restrict row_taps, \
      global const float* restrict column_taps, Geometry geometry

// The taps before and after the middle one meet the pixels after and before it.
#define PIXELS_AFTER(taps) ((taps) / 2)
#define PIXELS_BEFORE(taps) (((taps)-1) / 2)

// For a place before or after the row, that of the same channel in the nearest pixel.
CLKIT_INLINE long nearest_in_row(long x, long width, int channels) {
  if (x < 0) return channels - 1 - (int)(-1 - x) % channels;
  return x < width ? x : width - channels + (int)(x - width) % channels;
}

CLKIT_INLINE global const float* nearest_row(global const float* in, Geometry geometry, long y) {
  return in + geometry.in_offset + (y < 0 ? 0 : y < geometry.rows ? y : geometry.rows - 1) * geometry.width;
}
