// The portable shape, and Mali's: a pass down the columns into a band of scratch rows, then a pass along
// those. It leaves all reuse to the caches. The band has `height` rows of each picture, from row `top` on.
// Interface: 3
// Example defines: WIDTH=4 ROWS=1 SMALL=1 WIDEST=16
// Example defines: WIDTH=8 ROWS=4 SMALL=0 WIDEST=2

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
  const Index x = get_global_id(0) * CLKIT_LANES, y = get_global_id(1) * ROWS,
              after = PIXELS_AFTER(taps) * channels;
  const Index rows = min((Index)ROWS, (Index)height - y);
  band += ((Index)get_global_id(2) * (Index)height + y) * width;
  out += row_start(geometry.out, (Index)top + y);
  row_taps += geometry.row_taps_offset;
#define FOR_ROWS(row) CLKIT_UNROLL for (int row = 0; row < ROWS; ++row)
#define LINE(row) (band + min((Index)row, rows - 1) * width)

  if (x >= PIXELS_BEFORE(taps) * channels && x + CLKIT_LANES + after <= width) {
    floatn sums[ROWS] = {0};
    for (Index k = 0; k < taps; ++k)
      FOR_ROWS(row) sums[row] += row_taps[k] * clkit_load(LINE(row) + (x + after - k * channels));
    FOR_ROWS(row) if (row < rows) clkit_store(sums[row], out + row * geometry.out.row_step + x);
    return;
  }
  // Near an edge, each float keeps between the first and last of its channel.
  for (Index i = x; i < min(x + CLKIT_LANES, width); ++i) {
    const Index first = i % channels, last = width - channels + first;
    float sums[ROWS] = {0};
    for (Index k = 0; k < taps; ++k)
      FOR_ROWS(row) sums[row] += row_taps[k] * LINE(row)[clamp(i + after - k * channels, first, last)];
    FOR_ROWS(row) if (row < rows) out[row * geometry.out.row_step + i] = sums[row];
  }
}
