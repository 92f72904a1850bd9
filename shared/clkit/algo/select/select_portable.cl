// Two passes: one counts what each tile keeps, and the other copies it.
// Interface: 2
// Example defines: DENSE=1 T_BYTES=4 PREDICATE=x>0 GROUP=256 BYTES=48

#include "compaction.h"

kernel CLKIT_GROUP(GROUP, 1) void count_kept(INPUT_PARAMETERS Grid grid, ulong n, global ulong* counts) {
  CLKIT_GROUP_SCRATCH(scratch);
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n);
  DECLARE_LINE(line);

  uint kept = 0;
  for (uint i = get_local_id(0); i < length; i += GROUP)
    kept += keeps(line, element_at(line, start + i), start + i);
  kept = clkit_group_sum(kept, scratch);
  if (get_local_id(0) == 0) counts[tile_number()] = kept;
}

kernel CLKIT_GROUP(GROUP, 1) void copy_kept(INPUT_PARAMETERS Grid grid, ulong n, global T* out,
                                            ulong out_offset, global ulong* count, ulong count_offset,
                                            global const ulong* ends) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_STAGED(staged);
  DECLARE_LINE(line);
  const uint kept = compact_tile(line, n, staged, scratch);
  store_kept(staged, kept, out, out_offset + get_group_id(1) * n + kept_before(ends));
  if (get_global_id(0) == get_global_size(0) - 1) count[count_offset + get_group_id(1)] = ends[tile_number()];
}
