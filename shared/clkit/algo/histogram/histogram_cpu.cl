// A group is one work-item, with a long stretch of the input and no need of atomics. Neighbouring
// values go to different copies, so that equal ones do not wait for each other's increments.
// Interface: 3
// Example defines: FLOATING=0 DENSE=1 IS_ARRAY=1 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4
// Example defines: FLOATING=1 DENSE=0 IS_ARRAY=0 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4

#include "histogram.h"

#define UNROLLED 8
#define BLOCK 256

/// Finds the bins in vectors. A value near an edge, or beyond them all, then takes the careful way.
CLKIT_INLINE void count_block(const Tally* tally, const Inputs* inputs, const Grid* grid, size_t first) {
  const Bins bins = tally->bins;
  T values[BLOCK];
  int places[BLOCK];
  for (int i = 0; i < BLOCK; ++i) {
    values[i] = element_of(inputs, grid, first + i);
    const float position = (values[i] - bins.low) * bins.per_unit;
    const int bin = position > 0 && position < bins.count ? position : 0;
    const float off_centre = position - bin - 0.5f;
    const bool is_sure = off_centre < 0.5f - bins.doubt && off_centre > bins.doubt - 0.5f;
    places[i] = is_sure ? bin * tally->copies + (i & (tally->copies - 1)) : -1;
  }
#pragma unroll 4
  for (int i = 0; i < BLOCK; ++i) {
    if (places[i] >= 0) {
      ++tally->counters[places[i]];
    } else {
      count_value(tally, values[i], i);
    }
  }
}

kernel CLKIT_GROUP(1, 1) void count(INPUT_PARAMETERS Grid grid, ulong n, Bins bins, global const float* edges,
                                    global uint* counts, ulong counts_offset, uint count_words,
                                    global uint* zeros) {
  (void)zeros;
  local uint counters[COUNTERS];
  const Tally tally = begin_tally(bins, edges, counters, counts + counts_offset, count_words);
  const size_t share = (n - 1) / get_num_groups(0) + 1;
  const size_t line = get_group_id(1) * n, end = line + min((get_group_id(0) + 1) * share, (size_t)n);
  const Inputs inputs = INPUTS;

  size_t i = line + get_group_id(0) * share;
  for (; FLOATING && tally.copies > 0 && i + BLOCK <= end; i += BLOCK) count_block(&tally, &inputs, &grid, i);
  for (; !FLOATING && i + UNROLLED <= end; i += UNROLLED) {
#pragma unroll
    for (uint item = 0; item < UNROLLED; ++item)
      count_value(&tally, element_of(&inputs, &grid, i + item), item);
  }
  for (; i < end; ++i) count_value(&tally, element_of(&inputs, &grid, i), 0);
  end_tally(&tally);
}
