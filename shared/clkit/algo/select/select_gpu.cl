// One pass on any GPU: a group compacts its tile, and learns where that goes by look-back.
// Interface: 1
// Example defines: DENSE=1 T_BYTES=4 PREDICATE=x>0 GROUP=256 BYTES=112 WINDOW=64 PATIENCE=1000

#include "compaction.h"

typedef Line Source;
#include <clkit/algo/scan/look_back.h>

CLKIT_INLINE uint total_of_tile(Line line, uint tile) {
  uint kept = 0;
  for (uint i = tile * TILE; i < (tile + 1) * TILE; ++i) kept += keeps(line, element_at(line, i), i);
  return kept;
}

kernel CLKIT_GROUP(GROUP, 1) void copy_kept(INPUT_PARAMETERS Grid grid, ulong n, global T* out,
                                            ulong out_offset, global ulong* count, ulong count_offset,
                                            global void* states) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_STAGED(staged);
  local Report reports[WINDOW];
  DECLARE_LINE(line);
  const uint kept = compact_tile(line, n, staged, scratch), before = look_back(states, kept, line, reports);
  store_kept(staged, kept, out, out_offset + before);
  if (get_global_id(0) == get_global_size(0) - 1) count[count_offset] = before + kept;
}
