// A group scans one piece. It is staged in local memory, so that neighbouring work-items read and
// write neighbouring elements, while each scans a run of its own.
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 GROUP=256 BYTES=48

#include "scan.h"

#define PIECE (GROUP * ITEMS)
#define RUN_STRIDE (ITEMS | 1)  // odd, so that the runs start in different banks

CLKIT_INLINE uint staged_index(uint i) { return i / ITEMS * RUN_STRIDE + i % ITEMS; }

/// Stages the group's piece, and returns the total of this work-item's run.
CLKIT_INLINE T stage(global const T* piece, uint length, local T* staged) {
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = item * GROUP + get_local_id(0);
    staged[staged_index(i)] = i < length ? piece[i] : clkit_identity();
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  T total = clkit_identity();
  for (uint item = 0; item < ITEMS; ++item)
    total = clkit_combine(total, staged[get_local_id(0) * RUN_STRIDE + item]);
  return total;
}

kernel CLKIT_GROUP(GROUP, 1) void total_pieces(INPUT_PARAMETERS, global T* totals) {
  local T staged[GROUP * RUN_STRIDE], scratch[GROUP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const T run_total = stage(in + in_offset + start, elements_from(start, PIECE, n), staged);
  const T total = clkit_group_reduce(run_total, scratch);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}

kernel CLKIT_GROUP(GROUP, 1) void scan_pieces(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global const T* carries) {
  local T staged[GROUP * RUN_STRIDE], scratch[GROUP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n);

  T total;
  const T before = clkit_group_exclusive_scan(stage(in + in_offset + start, length, staged), &total, scratch);
  T running = clkit_combine(carry_into(get_group_id(0), carries), before);
  local T* run = staged + get_local_id(0) * RUN_STRIDE;
  for (uint item = 0; item < ITEMS; ++item) run[item] = advance(&running, run[item], inclusive);
  barrier(CLK_LOCAL_MEM_FENCE);

  out += out_offset + start;
  for (uint i = get_local_id(0); i < length; i += GROUP) out[i] = staged[staged_index(i)];
}
