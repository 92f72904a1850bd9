// The Mali shape: the two passes of convolve_passes.cl, with one 128-bit vector for each work-item and
// 32-bit indices, so that it fits in Midgard's few registers. A row has at least four floats.

#include <clkit/algo/convolve/convolve_geometry.h>

// The last vector of a row overlaps the one before it, rather than pass the row's end.
kernel void filter_columns(CONVOLUTION, global float* band, long top, long height) {
  (void)out, (void)row_taps, (void)height;
  const int width = geometry.width, last_row = geometry.rows - 1, taps = geometry.column_tap_count;
  if (4 * (int)get_global_id(0) >= width) return;
  const int x = min(4 * (int)get_global_id(0), width - 4), y = get_global_id(1);
  const int last = (int)top + y + PIXELS_AFTER(taps);
  in += geometry.in_offset;
  column_taps += geometry.column_taps_offset;

  float4 sum = 0;
  for (int k = 0; k < taps; ++k)
    sum += column_taps[k] * vload4(0, in + (clamp(last - k, 0, last_row) * width + x));
  vstore4(sum, 0, band + (y * width + x));
}

kernel void filter_rows(CONVOLUTION, global const float* band, long top) {
  (void)in, (void)column_taps;
  const int width = geometry.width, channels = geometry.channels, taps = geometry.row_tap_count;
  const int x = 4 * (int)get_global_id(0), y = get_global_id(1);
  const int before = PIXELS_BEFORE(taps) * channels, after = PIXELS_AFTER(taps) * channels;
  band += y * width;
  out += geometry.out_offset + ((int)top + y) * width;
  row_taps += geometry.row_taps_offset;

  if (x >= before && x + 4 + after <= width) {
    float4 sum = 0;
    for (int k = 0; k < taps; ++k) sum += row_taps[k] * vload4(0, band + (x + after - k * channels));
    vstore4(sum, 0, out + x);
    return;
  }
  for (int i = x; i < min(x + 4, width); ++i) {
    const int first = (uint)i % (uint)channels, last = width - channels + first;
    float sum = 0;
    for (int k = 0; k < taps; ++k) sum += row_taps[k] * band[clamp(i + after - k * channels, first, last)];
    out[i] = sum;
  }
}
