// A group compacts one tile in local memory, so that its reads and its writes are both contiguous.
// Interface: 2
// Example defines: DENSE=1 T_BYTES=4 PREDICATE=x>0 GROUP=256 BYTES=48

#include "select.h"

#include <clkit/cl/collectives.h>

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
  local T staged[TILE];
  CLKIT_GROUP_SCRATCH(scratch);
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n);
  DECLARE_LINE(line);
  for (uint i = get_local_id(0); i < length; i += GROUP) staged[i] = element_at(line, start + i);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each work-item takes a run of neighbours, which keeps them in order.
  T run[ITEMS];
  bool wanted[ITEMS];
  uint kept = 0;
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = get_local_id(0) * ITEMS + item;
    run[item] = i < length ? staged[i] : 0;
    wanted[item] = i < length && keeps(line, run[item], start + i);
    kept += wanted[item];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint total;
  uint place = clkit_group_scan_sum(kept, &total, scratch);
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    if (wanted[item]) staged[place++] = run[item];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  out += out_offset + get_group_id(1) * n + kept_before(ends);
  for (uint i = get_local_id(0); i < total; i += GROUP) out[i] = staged[i];
  if (get_global_id(0) == get_global_size(0) - 1) count[count_offset + get_group_id(1)] = ends[tile_number()];
}
