// The CPU shape. A work-item makes a block of ROWS x PIECE floats: it filters down the columns into
// lines that stay in its cache, then along those. The row filter may cover up to REACH floats.
// Example defines: WIDTH=16 ROWS=8 PIECE=2048 REACH=512

#include <clkit/algo/convolve/convolve_vectors.h>

kernel void convolve(CONVOLUTION) {
  const long top = get_global_id(0) * ROWS, left = get_global_id(1) * PIECE;
  const int floats = min((long)PIECE, geometry.width - left), channels = geometry.channels;
  // At least one pixel, so that the lines hold all of the last pixel even if the block has only a part.
  const int before = (max(PIXELS_BEFORE(geometry.row_tap_count), 1L) * channels + WIDTH - 1) / WIDTH * WIDTH;
  const int after = PIXELS_AFTER(geometry.row_tap_count) * channels;

  Lanes lines[ROWS][(PIECE + REACH) / WIDTH + 3], sums[ROWS];
  const int first = -min((long)before, left), end = min((long)floats + after, geometry.width - left);
  for (int x = first; x < end; x += WIDTH) {
    filter_down(sums, in, column_taps, geometry, left + x, top);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) lines[i][(before + x) / WIDTH] = sums[i];
  }

  // Past the picture's edges, the lines repeat their edge pixels.
  for (int i = 0; i < ROWS; ++i) {
    float* line = (float*)lines[i] + before;
    for (int x = first - 1; x >= -before; --x) line[x] = line[x + channels];
    for (int x = end; x < floats + after + WIDTH; ++x) line[x] = line[x - channels];
  }

  out += geometry.out_offset;
  const bool stream = should_stream(out, geometry.rows * geometry.width, geometry.width);
  for (int x = 0; x < floats; x += WIDTH) {
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      sums[i] = 0;

      clkit_prefetch(nearest_row(in, geometry, top + ROWS + i + PIXELS_AFTER(geometry.column_tap_count)) +
                     left + x);
    }
    for (long k = 0; k < geometry.row_tap_count; ++k) {
      const float tap = row_taps[geometry.row_taps_offset + k];
#pragma unroll
      for (int i = 0; i < ROWS; ++i)
        sums[i] +=
            tap * CLKIT_UNALIGNED(Lanes, private, (float*)lines[i] + before + x + after - k * channels);
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      if (top + i >= geometry.rows) continue;
      store_within(sums[i], out + (top + i) * geometry.width, left + x, geometry.width, stream);
    }
  }
  if (stream) clkit_finish_streaming();
}
