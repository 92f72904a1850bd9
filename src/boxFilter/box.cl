// Example defines: CHANNELS=3 FIXED_RADIUS=8 RUN=64
// Example defines: CHANNELS=3 FIXED_RADIUS=-1 RUN=64
#include "box.h"

// A constant radius is faster. Under a slider it is the kernels' argument, so that a new one compiles
// nothing.
#define RADIUS (FIXED_RADIUS >= 0 ? FIXED_RADIUS : radius)

// Rounded to the nearest; the area is odd, so there are no ties. The compiler knows the divisor, and
// multiplies instead.
#define MEAN_OF(sum) (((sum) + AREA / 2) / AREA)

// A work-item for each value adds up its whole box.
kernel void box_direct(global const uchar* in, global uchar* out, PictureLayout layout, int radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= layout.row_size || y >= layout.height) return;

  uint sum = 0;
  for (int down = -RADIUS; down <= RADIUS; ++down) {
    for (int across = -RADIUS; across <= RADIUS; ++across)
      sum += clkit_value_at(in, layout, x + across * CHANNELS, y + down);
  }
  out[clkit_row_start(layout, y) + x] = MEAN_OF(sum);
}

CLKIT_INLINE uint16 widen(uint4 span) { return convert_uint16(as_uchar16(span)); }

// A work-item slides down RUN rows of a span: one row enters its sums and one leaves, at any radius.
kernel void sum_columns(global const uchar* in, global uint* sums, PictureLayout layout, int radius) {
  const int x = get_global_id(0) * CLKIT_SPAN, top = get_global_id(1) * RUN;
  if (x >= layout.row_size || top >= layout.height) return;

  uint16 sum = widen(clkit_load_span(in, layout, x, top - RADIUS));
  for (int y = top - RADIUS + 1; y <= top + RADIUS; ++y) sum += widen(clkit_load_span(in, layout, x, y));
  for (int y = top; y < min(top + RUN, layout.height); ++y) {
    *(global uint16*)(sums + clkit_row_start(layout, y) + x) = sum;
    sum += widen(clkit_load_span(in, layout, x, y + RADIUS + 1));
    sum -= widen(clkit_load_span(in, layout, x, y - RADIUS));
  }
}

// The sums of 16 columns from any x on. Past an end of the row lies the nearest pixel's.
CLKIT_INLINE void load_sums(global const uint* row, PictureLayout layout, int x, uint sums[CLKIT_SPAN]) {
  if (x >= 0 && x + CLKIT_SPAN <= layout.row_size) {
    vstore16(vload16(0, row + x), 0, sums);
  } else {
#pragma unroll
    for (int i = 0; i < CLKIT_SPAN; ++i) sums[i] = row[clkit_nearest_in_row(layout, x + i)];
  }
}

// A work-item slides along RUN pixels of those sums, a span at a time. Each box is the one a pixel to its
// left, with a column more and a column less.
kernel void average_rows(global const uint* restrict sums, global uchar* restrict out, PictureLayout layout,
                         int radius) {
  const int first = get_global_id(0) * RUN * CHANNELS, y = get_global_id(1);
  if (first >= layout.row_size || y >= layout.height) return;
  sums += clkit_row_start(layout, y);

  uint boxes[CHANNELS + CLKIT_SPAN] = {0};  // of the pixel before a span, and then of the span
  for (int x = first - CHANNELS - REACH; x < first + REACH; x += CHANNELS) {
#pragma unroll
    for (int i = 0; i < CHANNELS; ++i) boxes[i] += sums[clamp(x, 0, layout.row_size - CHANNELS) + i];
  }
  for (int x = first; x < min(first + RUN * CHANNELS, layout.row_size); x += CLKIT_SPAN) {
    uint entering[CLKIT_SPAN], leaving[CLKIT_SPAN];
    load_sums(sums, layout, x + REACH, entering);
    load_sums(sums, layout, x - CHANNELS - REACH, leaving);
#pragma unroll
    for (int i = 0; i < CLKIT_SPAN; ++i) boxes[CHANNELS + i] = boxes[i] + entering[i] - leaving[i];
    clkit_store_span(out, layout, x, y, as_uint4(convert_uchar16(MEAN_OF(vload16(0, boxes + CHANNELS)))));
#pragma unroll
    for (int i = 0; i < CHANNELS; ++i) boxes[i] = boxes[CLKIT_SPAN + i];
  }
}
