// The CPU shape. A work-item makes a tile of ROWS x PIECE floats: it filters down the columns into
// lines that stay in its cache, then along those. The row filter may cover up to REACH floats.
// Interface: 3
// Example defines: WIDTH=16 ROWS=8 PIECE=2048 REACH=512 SMALL=1 WIDEST=16

#include <clkit/algo/convolve/convolve_columns.h>

kernel void convolve(global const float* restrict in, global float* restrict out,
                     global const float* restrict row_taps, global const float* restrict column_taps,
                     Geometry geometry) {
  const long width = geometry.width, last_vector = width - CLKIT_LANES;
  const long top = get_global_id(0) * ROWS, left = min((long)get_global_id(1) * PIECE, last_vector);
  const int floats = min((long)PIECE, width - left), channels = geometry.channels;
  // At least one pixel, so that the lines hold all of the last pixel even if the tile has only some of it.
  const int before = (max(PIXELS_BEFORE(geometry.row_tap_count), 1L) * channels + WIDTH - 1) / WIDTH * WIDTH;
  const int after = PIXELS_AFTER(geometry.row_tap_count) * channels;

  float lines[ROWS][PIECE + REACH + 3 * WIDTH] __attribute__((aligned(CLKIT_CACHE_LINE)));
  floatn sums[ROWS];
  const int first = -min((long)before, left), end = min((long)floats + after, width - left);
  for (int next = first; next < end; next += CLKIT_LANES) {
    const int x = min((long)next, last_vector - left);
    filter_down(sums, in, column_taps, geometry, left + x, top);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) CLKIT_UNALIGNED(floatn, private, lines[i] + before + x) = sums[i];
  }

  // Past the picture's edges, the lines repeat their edge pixels.
  for (int i = 0; i < ROWS; ++i) {
    float* line = lines[i] + before;
    for (int x = first - 1; x >= -before; --x) line[x] = line[x + channels];
    for (int x = end; x < floats + after; ++x) line[x] = line[x - channels];
  }

  out += row_start(geometry.out, top) + left;
  const bool stream = clkit_should_stream(out, get_global_size(2) * geometry.rows * width * sizeof(float),
                                          (geometry.out.row_step | width) * sizeof(float));
  const long next_row = top + ROWS + PIXELS_AFTER(geometry.column_tap_count);
  for (int next = 0; next < floats; next += CLKIT_LANES) {
    const int x = min(next, floats - CLKIT_LANES);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      sums[i] = 0;
      clkit_prefetch(nearest_row(in, geometry, next_row + i) + left + x);
    }
    for (long k = 0; k < geometry.row_tap_count; ++k) {
      const float tap = row_taps[geometry.row_taps_offset + k];
#pragma unroll
      for (int i = 0; i < ROWS; ++i)
        sums[i] += tap * CLKIT_UNALIGNED(floatn, private, lines[i] + before + x + after - k * channels);
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      if (top + i < geometry.rows)
        clkit_store_or_stream(sums[i], out + i * geometry.out.row_step + x, stream);
    }
  }
  if (stream) clkit_finish_streaming();
}
