// A group is one work-item with a long tile. No branch depends on the predicate, so none is mispredicted.
// Interface: 2
// Example defines: DENSE=1 T_BYTES=4 PREDICATE=x>0 GROUP=1 BYTES=65536

#include "select.h"

#define UNROLLED 8

kernel CLKIT_GROUP(1, 1) void count_kept(INPUT_PARAMETERS Grid grid, ulong n, global ulong* counts) {
  const size_t start = get_group_id(0) * TILE, end = start + clkit_tile_length(start, TILE, n);
  DECLARE_LINE(line);
  uint kept = 0;
  for (size_t i = start; i < end; ++i) kept += keeps(line, element_at(line, i), i);
  counts[tile_number()] = kept;
}

/// Every element is written, and the next overwrites it unless it is kept.
CLKIT_INLINE bool put(Line line, size_t i, global T* to) {
  const T x = element_at(line, i);
  *to = x;
  return keeps(line, x, i);
}

kernel CLKIT_GROUP(1, 1) void copy_kept(INPUT_PARAMETERS Grid grid, ulong n, global T* out, ulong out_offset,
                                        global ulong* count, ulong count_offset, global const ulong* ends) {
  const size_t tile = get_group_id(0), end = ends[tile_number()];
  DECLARE_LINE(line);
  out += out_offset + get_group_id(1) * n;

  // Stopping at the last that is kept leaves the next tile's places alone.
  size_t i = tile * TILE, place = kept_before(ends);
  for (; place + UNROLLED <= end; i += UNROLLED) {
    CLKIT_UNROLL for (uint item = 0; item < UNROLLED; ++item) place += put(line, i + item, out + place);
  }
  for (; place < end; ++i) place += put(line, i, out + place);
  if (tile == get_num_groups(0) - 1) count[count_offset + get_group_id(1)] = end;
}
