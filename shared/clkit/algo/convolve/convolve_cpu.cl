// The CPU shape. A work-item makes a block of ROWS x PIECE floats: it filters down the columns into
// lines that stay in its cache, then along those. The row filter may cover up to REACH floats.
// Example defines: WIDTH=16 ROWS=8 PIECE=2048 REACH=512

#include <clkit/algo/convolve/convolve_vectors.h>

kernel void convolve(CONVOLUTION) {
  const long top = get_global_id(0) * ROWS, left = get_global_id(1) * PIECE;
  const int floats = min((long)PIECE, geometry.width - left), channels = geometry.channels;
  const int before = (PIXELS_BEFORE(geometry.row_tap_count) * channels + WIDTH - 1) / WIDTH * WIDTH;
  const int after = PIXELS_AFTER(geometry.row_tap_count) * channels;

  Lanes lines[ROWS][(PIECE + REACH) / WIDTH + 3], sums[ROWS];
  for (int x = -before; x < floats + after + WIDTH; x += WIDTH) {
    filter_down(sums, in, column_taps, geometry, left + x, top);
#pragma unroll
    for (int i = 0; i < ROWS; ++i) lines[i][(before + x) / WIDTH] = sums[i];
  }

  for (int x = 0; x < floats; x += WIDTH) {
#pragma unroll
    for (int i = 0; i < ROWS; ++i) sums[i] = 0;
    for (long k = 0; k < geometry.row_tap_count; ++k) {
      const float tap = row_taps[geometry.row_taps_offset + k];
#pragma unroll
      for (int i = 0; i < ROWS; ++i)
        sums[i] += tap * load_lanes((float*)lines[i] + before + x + after - k * channels);
    }
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      if (top + i >= geometry.rows) continue;
      store_within(sums[i], out + geometry.out_offset + (top + i) * geometry.width, left + x, geometry.width);
    }
  }
}
