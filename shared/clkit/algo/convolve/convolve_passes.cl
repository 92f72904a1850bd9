// The portable shape: a pass down the columns into a band of scratch rows, then a pass along those.
// It leaves all reuse to the caches.
// Example defines: WIDTH=1 ROWS=4
// Example defines: WIDTH=4 ROWS=2

#include <clkit/algo/convolve/convolve_vectors.h>

kernel void filter_columns(CONVOLUTION, global float* band, long top, long height) {
  (void)out, (void)row_taps;
  const long x = get_global_id(0) * WIDTH, y = get_global_id(1) * ROWS;
  if (x >= geometry.width) return;
  Lanes sums[ROWS];
  filter_down(sums, in, column_taps, geometry, x, top + y);
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    if (y + i < height) store_within(sums[i], band + (y + i) * geometry.width, x, geometry.width, false);
  }
}

kernel void filter_rows(CONVOLUTION, global const float* band, long top) {
  (void)in, (void)column_taps;
  const long x = get_global_id(0) * WIDTH, y = get_global_id(1);
  if (x >= geometry.width) return;
  const long last = x + PIXELS_AFTER(geometry.row_tap_count) * geometry.channels;
  Lanes sum = 0;
  for (long k = 0; k < geometry.row_tap_count; ++k) {
    sum += row_taps[geometry.row_taps_offset + k] *
           load_nearest(band + y * geometry.width, last - k * geometry.channels, geometry);
  }
  store_within(sum, out + geometry.out_offset + (top + y) * geometry.width, x, geometry.width, false);
}
