// A group is one work-item, with a long stretch of the input and no need of atomics. Neighbouring
// values go to different copies, so that equal ones do not wait for each other's increments.
// Interface: 3
// Example defines: FLOATING=0 DENSE=1 IS_ARRAY=1 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4
// Example defines: FLOATING=1 DENSE=0 IS_ARRAY=0 GROUP=1 BYTES=65536 COUNTERS=8192 COPIES=4

#include "histogram.h"

#define UNROLLED 8
#define BLOCK 256
#define READ_AHEAD 512

/// Finds the bins in vectors. A value near an edge, or beyond them all, then takes the careful way.
CLKIT_INLINE void count_block(const Tally* tally, const Inputs* inputs, const Grid* grid, size_t first) {
  const Bins bins = tally->bins;
  // Or memory would idle while a block is counted.
  for (int i = 0; DENSE && i < BLOCK; i += 16)
    prefetch_operands(~0u, inputs, place_of(grid, first + READ_AHEAD + i));
  union {
    float lane[BLOCK];
    float16 part[BLOCK / 16];
  } values;
  for (int i = 0; i < BLOCK; ++i) values.lane[i] = element_of(inputs, grid, first + i);

  union {
    int lane[BLOCK];
    int16 part[BLOCK / 16];
  } places;
  const int16 copy = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) & (int)(tally->copies - 1);
  int16 are_all_sure = -1;
  for (int i = 0; i < BLOCK / 16; ++i) {
    const float16 position = (values.part[i] - bins.low) * bins.per_unit;
    const int16 bin = convert_int16(position > 0 && position < (float)bins.count ? position : 0);
    const int16 is_sure = fabs(position - convert_float16(bin) - 0.5f) < 0.5f - bins.doubt;
    places.part[i] = is_sure ? bin * (int)tally->copies + copy : -1;
    are_all_sure &= is_sure;
  }

  if (all(are_all_sure)) {
#pragma unroll 8
    for (int i = 0; i < BLOCK; ++i) ++tally->counters[(uint)places.lane[i]];
    return;
  }
#pragma unroll 8
  for (int i = 0; i < BLOCK; ++i) {
    if (__builtin_expect(places.lane[i] >= 0, 1)) {
      ++tally->counters[places.lane[i]];
    } else {
      count_value(tally, values.lane[i], i);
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
