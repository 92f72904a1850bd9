// A group is one work-item, with a long stretch of the input and no need of atomics. Neighbouring
// values go to different copies, so that equal ones do not wait for each other's increments.
// Interface: 2
// Example defines: FLOATING=0 DENSE=1 IS_ARRAY=1 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4
// Example defines: FLOATING=1 DENSE=0 IS_ARRAY=0 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4

#include "histogram.h"

#define UNROLLED 8

kernel CLKIT_GROUP(1, 1) void count(INPUT_PARAMETERS Grid grid, ulong n, Bins bins, global const float* edges,
                                    global uint* counts, ulong counts_offset, uint count_words) {
  local uint counters[COUNTERS];
  const Tally tally = begin_tally(bins, edges, counters, counts + counts_offset, count_words);
  const size_t share = (n - 1) / get_num_groups(0) + 1;
  const size_t line = get_group_id(1) * n, end = line + min((get_group_id(0) + 1) * share, (size_t)n);
  const Inputs inputs = INPUTS;

  size_t i = line + get_group_id(0) * share;
  for (; i + UNROLLED <= end; i += UNROLLED) {
#pragma unroll
    for (uint item = 0; item < UNROLLED; ++item)
      count_value(&tally, element_of(&inputs, &grid, i + item), item);
  }
  for (; i < end; ++i) count_value(&tally, element_of(&inputs, &grid, i), 0);
  end_tally(&tally);
}
