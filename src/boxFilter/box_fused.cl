// Both passes in one kernel, so that the column sums never reach global memory. A group slides down
// ROWS rows. Each work-item keeps the column sums of one span, and shares them through local memory.
// The APRON items at either end only supply the sums that their neighbours' boxes reach into.
//
// The sums are floats, which NVIDIA adds twice as fast as integers. At these radii they are exact, and a
// mean is too far from a tie for the rounding of 1 / AREA to matter.
//
// Example defines: CHANNELS=3 RADIUS=8 GROUP=128 APRON=2 ROWS=32
#include <clkit/cl/bytes.h>

#include "box.h"

// A row's column sums. Each quarter of a span lies next to the same quarter of the next span, so that
// neighbouring work-items use different banks.
typedef struct {
  float4 quarters[4][GROUP];
} SharedRow;

// `column` counts from the group's first.
CLKIT_INLINE local float* sum_at(local SharedRow* row, uint column) {
  return (local float*)&row->quarters[column / 4 % 4][column / CLKIT_SPAN] + column % 4;
}

// Gives the columns past the picture's edges the sums of the nearest pixel. `left` is the group's first x.
CLKIT_INLINE void extend_edges(local SharedRow* row, PictureLayout layout, int left) {
  for (int i = get_local_id(0); i < 2 * REACH; i += GROUP) {
    const int x = i < REACH ? i - REACH : layout.row_size + i - REACH;
    if (x >= left && x < left + GROUP * CLKIT_SPAN)
      *sum_at(row, x - left) = *sum_at(row, clkit_nearest_in_row(layout, x) - left);
  }
}

// The means of one work-item's span.
CLKIT_INLINE uint4 average_across(local const SharedRow* row, int item) {
  float window[(2 * APRON + 1) * CLKIT_SPAN];
#pragma unroll
  for (int i = 0; i < (2 * APRON + 1) * 4; ++i)
    vstore4(row->quarters[i % 4][item - APRON + i / 4], i, window);
  const float* columns = window + APRON * CLKIT_SPAN;

  float sums[CHANNELS] = {0}, means[CLKIT_SPAN];
#pragma unroll
  for (int i = -REACH; i < REACH; ++i) sums[(i + REACH) % CHANNELS] += columns[i];
#pragma unroll
  for (int i = 0; i < CLKIT_SPAN; ++i) {
    sums[i % CHANNELS] += columns[i + REACH];
    means[i] = sums[i % CHANNELS];
    sums[i % CHANNELS] -= columns[i - REACH];
  }
  return clkit_floats_to_words(vload16(0, means) * (1.0f / AREA));
}

kernel CLKIT_GROUP(GROUP, 1) void box_fused(global const uchar* restrict in, global uchar* restrict out,
                                            PictureLayout layout) {
  local SharedRow rows[2];  // they take turns, which saves the barrier after the reads
  const int item = get_local_id(0), top = get_group_id(1) * ROWS;
  const int left = ((int)get_group_id(0) * (GROUP - 2 * APRON) - APRON) * CLKIT_SPAN;
  const int wanted = left + item * CLKIT_SPAN, x = clamp(wanted, 0, layout.pitch - CLKIT_SPAN);
  const bool writes = item >= APRON && item < GROUP - APRON && wanted < layout.row_size;
  const bool has_edge = left < 0 || left + GROUP * CLKIT_SPAN > layout.row_size;

  float16 sums = -(2 * RADIUS + 1) * CLKIT_BYTE_BIAS;
#pragma unroll
  for (int i = -RADIUS; i <= RADIUS; ++i)
    sums += clkit_words_to_biased(clkit_load_span(in, layout, x, top + i));

  uint4 entering = clkit_load_span(in, layout, x, top + RADIUS + 1);
  for (int y = top; y < min(top + ROWS, layout.height); ++y) {
    // These are asked for well before they are needed.
    const uint4 entering_next = clkit_load_span(in, layout, x, y + RADIUS + 2);
    const uint4 leaving = clkit_load_span(in, layout, x, y - RADIUS);

    local SharedRow* row = &rows[y & 1];
    row->quarters[0][item] = sums.lo.lo;
    row->quarters[1][item] = sums.lo.hi;
    row->quarters[2][item] = sums.hi.lo;
    row->quarters[3][item] = sums.hi.hi;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_edge) {
      extend_edges(row, layout, left);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (writes) clkit_store_span(out, layout, x, y, average_across(row, item));
    sums += clkit_words_to_biased(entering) - clkit_words_to_biased(leaving);
    entering = entering_next;
  }
}
