// A group compacts one piece in local memory, so that its reads and its writes are both contiguous.
// Example defines: T=float T_BYTES=4 PREDICATE=x>0 GROUP=256 BYTES=48

#include <clkit/cl/group.h>

#include "select.h"

kernel CLKIT_GROUP(GROUP, 1) void count_kept(INPUT_PARAMETERS, global ulong* counts) {
  local uint scratch[GROUP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n);
  in += in_offset + start;

  uint kept = 0;
  for (uint i = get_local_id(0); i < length; i += GROUP) kept += keeps(in[i], start + i);
  kept = clkit_group_reduce(kept, scratch);
  if (get_local_id(0) == 0) counts[get_group_id(0)] = kept;
}

kernel CLKIT_GROUP(GROUP, 1) void copy_kept(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global const ulong* ends) {
  local T staged[PIECE];
  local uint scratch[GROUP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n);
  in += in_offset + start;
  for (uint i = get_local_id(0); i < length; i += GROUP) staged[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each work-item takes a run of neighbours, which keeps them in order.
  T run[ITEMS];
  bool wanted[ITEMS];
  uint kept = 0;
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = get_local_id(0) * ITEMS + item;
    run[item] = i < length ? staged[i] : 0;
    wanted[item] = i < length && keeps(run[item], start + i);
    kept += wanted[item];
  }

  uint total;
  uint place = clkit_group_exclusive_scan(kept, &total, scratch);
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    if (wanted[item]) staged[place++] = run[item];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  out += out_offset + kept_before(get_group_id(0), ends);
  for (uint i = get_local_id(0); i < total; i += GROUP) out[i] = staged[i];
  if (get_global_id(0) == 0) count[count_offset] = ends[get_num_groups(0) - 1];
}
