// Example defines: CHANNELS=3 ROWS=8
// Example defines: CHANNELS=1 ROWS=8 CLKIT_NVIDIA_SM=90
// Example defines: CHANNELS=4 ROWS=8 CLKIT_NVIDIA_SM=80
#include <clkit/cl/picture.h>

#include "lanes.h"

// A work-item for each value. It sorts its nine until the fifth is in place.
kernel void median_sort(global const uchar* in, global uchar* out, PictureLayout layout) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= layout.row_size || y >= layout.height) return;

  int window[9];
#pragma unroll
  for (int i = 0; i < 9; ++i)
    window[i] = clkit_value_at(in, layout, x + (i % 3 - 1) * CHANNELS, y + i / 3 - 1);

#pragma unroll
  for (int i = 0; i < 5; ++i) {
#pragma unroll
    for (int j = i + 1; j < 9; ++j) {
      const int smaller = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = smaller;
    }
  }
  out[clkit_row_start(layout, y) + x] = window[4];
}

typedef struct {
  Lanes low, middle, high;
} Sorted;

// XOR with the least and the greatest cancels those two, and leaves the third.
CLKIT_INLINE Sorted sort3(Lanes a, Lanes b, Lanes c) {
  const Lanes low = least(least(a, b), c), high = greatest(greatest(a, b), c);
  return (Sorted){low, a ^ b ^ c ^ low ^ high, high};
}

CLKIT_INLINE Sorted sort_row(SpanTriple spans) {
  return sort3(to_lanes(spans.left), to_lanes(spans.centre), to_lanes(spans.right));
}

// Once each row of three is sorted, only three of the nine can be the median.
CLKIT_INLINE Lanes median_of_rows(Sorted a, Sorted b, Sorted c) {
  const Lanes highest_low = sort3(a.low, b.low, c.low).high;
  const Lanes middle = sort3(a.middle, b.middle, c.middle).middle;
  const Lanes lowest_high = sort3(a.high, b.high, c.high).low;
  return sort3(highest_low, middle, lowest_high).middle;
}

// A work-item for each strip of 16 values by ROWS. Each row is sorted once and used three times.
kernel void median_vector(global const uchar* restrict in, global uchar* restrict out, PictureLayout layout) {
  const int x = get_global_id(0) * CLKIT_SPAN, top = get_global_id(1) * ROWS;
  if (x >= layout.row_size || top >= layout.height) return;

  Sorted above = sort_row(clkit_load_triple(in, layout, x, top - 1)),
         here = sort_row(clkit_load_triple(in, layout, x, top));
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    const Sorted below = sort_row(clkit_load_triple(in, layout, x, top + i + 1));
    clkit_store_span(out, layout, x, top + i, to_span(median_of_rows(above, here, below)));
    above = here;
    here = below;
  }
}
