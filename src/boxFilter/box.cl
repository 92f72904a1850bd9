// Example defines: CHANNELS=3 RADIUS=8 RUN=64
#include "box.h"

// Rounded to the nearest; the area is odd, so there are no ties. The compiler knows the divisor, and
// multiplies instead.
CLKIT_INLINE uint mean_of(uint sum) { return (sum + AREA / 2) / AREA; }

// A work-item for each value adds up its whole box.
kernel void box_direct(global const uchar* in, global uchar* out, PictureLayout layout) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= layout.row_size || y >= layout.height) return;

  uint sum = 0;
  for (int down = -RADIUS; down <= RADIUS; ++down) {
    for (int across = -RADIUS; across <= RADIUS; ++across)
      sum += clkit_value_at(in, layout, x + across * CHANNELS, y + down);
  }
  out[clkit_row_start(layout, y) + x] = mean_of(sum);
}

CLKIT_INLINE uint16 widen(uint4 span) { return convert_uint16(as_uchar16(span)); }

// A work-item slides down RUN rows of a span: one row enters its sums and one leaves, at any radius.
kernel void sum_columns(global const uchar* in, global uint* sums, PictureLayout layout) {
  const int x = get_global_id(0) * CLKIT_SPAN, top = get_global_id(1) * RUN;
  if (x >= layout.row_size || top >= layout.height) return;

  uint16 sum = 0;
  for (int y = top - RADIUS; y < top + RADIUS; ++y) sum += widen(clkit_load_span(in, layout, x, y));
  for (int y = top; y < min(top + RUN, layout.height); ++y) {
    sum += widen(clkit_load_span(in, layout, x, y + RADIUS));
    *(global uint16*)(sums + clkit_row_start(layout, y) + x) = sum;
    sum -= widen(clkit_load_span(in, layout, x, y - RADIUS));
  }
}

// A work-item slides along RUN pixels of those sums, with a running sum for each channel.
kernel void average_rows(global const uint* sums, global uchar* out, PictureLayout layout) {
  const int width = layout.row_size / CHANNELS, first = get_global_id(0) * RUN, y = get_global_id(1);
  if (first >= width || y >= layout.height) return;
  sums += clkit_row_start(layout, y);
  out += clkit_row_start(layout, y);

  uint sum[CHANNELS] = {0};
  for (int pixel = first - RADIUS; pixel < first + RADIUS; ++pixel) {
#pragma unroll
    for (int channel = 0; channel < CHANNELS; ++channel)
      sum[channel] += sums[clamp(pixel, 0, width - 1) * CHANNELS + channel];
  }
  for (int pixel = first; pixel < min(first + RUN, width); ++pixel) {
    const int entering = min(pixel + RADIUS, width - 1), leaving = max(pixel - RADIUS, 0);
#pragma unroll
    for (int channel = 0; channel < CHANNELS; ++channel) {
      sum[channel] += sums[entering * CHANNELS + channel];
      out[pixel * CHANNELS + channel] = mean_of(sum[channel]);
      sum[channel] -= sums[leaving * CHANNELS + channel];
    }
  }
}
