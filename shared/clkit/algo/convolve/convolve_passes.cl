// The portable shape, and Mali's: a pass down the columns into a band of scratch rows, then a pass along
// those. It leaves all reuse to the caches. The band has `height` rows of each picture, from row `top` on.
// Interface: 2
// Example defines: WIDTH=4 ROWS=1 SMALL=1 NARROW=0
// Example defines: WIDTH=8 ROWS=4 SMALL=0 NARROW=1

#include <clkit/algo/convolve/convolve_columns.h>

kernel void filter_columns(global const float* restrict in, global float* restrict band,
                           global const float* restrict column_taps, Geometry geometry, long top,
                           long height) {
  const Index width = geometry.width, first = get_global_id(0) * CLKIT_LANES, y = get_global_id(1) * ROWS;
  if (first >= width) return;
  const Index x = min(first, width - CLKIT_LANES);
  floatn sums[ROWS];
  filter_down(sums, in, column_taps, geometry, x, (Index)top + y);
  band += ((Index)get_global_id(2) * (Index)height + y) * width + x;
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    if (y + i < (Index)height) clkit_store(sums[i], band + i * width);
  }
}

kernel void filter_rows(global const float* restrict band, global float* restrict out,
                        global const float* restrict row_taps, Geometry geometry, long top, long height) {
  const Index width = geometry.width, channels = geometry.channels, taps = geometry.row_tap_count;
  const Index x = get_global_id(0) * CLKIT_LANES, y = get_global_id(1), after = PIXELS_AFTER(taps) * channels;
  band += ((Index)get_global_id(2) * (Index)height + y) * width;
  out += row_start(geometry.out, (Index)top + y);
  row_taps += geometry.row_taps_offset;

  if (x >= PIXELS_BEFORE(taps) * channels && x + CLKIT_LANES + after <= width) {
    floatn sum = 0;
    for (Index k = 0; k < taps; ++k) sum += row_taps[k] * clkit_load(band + (x + after - k * channels));
    clkit_store(sum, out + x);
    return;
  }
  // Near an edge, each float keeps between the first and last of its channel.
  for (Index i = x; i < min(x + CLKIT_LANES, width); ++i) {
    const Index first = i % channels, last = width - channels + first;
    float sum = 0;
    for (Index k = 0; k < taps; ++k) sum += row_taps[k] * band[clamp(i + after - k * channels, first, last)];
    out[i] = sum;
  }
}
