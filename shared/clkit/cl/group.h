// Reduce and scan across a one-dimensional group of any size, on any device. group_operator.h says
// how to choose the type and the operator.
//
// Every work-item of the group must make the call. `scratch` has an element for each of them, and
// is free again on return.
#pragma once

#include <clkit/cl/warp_scan.h>

// Odd, so that the work-items that each walk a segment use different banks of local memory.
#define CLKIT_GROUP_SEGMENT 17u

// A few work-items each scan a segment. Then everyone adds the totals of the segments before its own.
CLKIT_INLINE CLKIT_VALUE clkit_scan_by_segments(CLKIT_VALUE value, CLKIT_VALUE* total,
                                                local CLKIT_VALUE* scratch) {
  const uint id = get_local_id(0), size = get_local_size(0);
  scratch[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id * CLKIT_GROUP_SEGMENT + 1; i < min((id + 1) * CLKIT_GROUP_SEGMENT, size); ++i) {
    scratch[i] = clkit_combine(scratch[i - 1], scratch[i]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  CLKIT_VALUE before = clkit_identity(), all = clkit_identity();
  for (uint start = 0; start < size; start += CLKIT_GROUP_SEGMENT) {
    if (start <= id) before = all;
    all = clkit_combine(all, scratch[min(start + CLKIT_GROUP_SEGMENT, size) - 1]);
  }
  *total = all;
  return id % CLKIT_GROUP_SEGMENT == 0 ? before : clkit_combine(before, scratch[id - 1]);
}

#if CLKIT_NVIDIA_SM
CLKIT_INLINE CLKIT_VALUE clkit_scan_by_warps(CLKIT_VALUE value, CLKIT_VALUE* total,
                                             local CLKIT_VALUE* scratch) {
  CLKIT_VALUE warp_total;
  const CLKIT_VALUE in_warp = clkit_warp_exclusive_scan(value, &warp_total);
  return clkit_combine(clkit_scan_warps(warp_total, total, scratch), in_warp);
}
#endif

/// The values of the work-items before this one, combined. `total` gets those of the whole group.
CLKIT_INLINE CLKIT_VALUE clkit_group_exclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total,
                                                    local CLKIT_VALUE* scratch) {
#if CLKIT_NVIDIA_SM
  const CLKIT_VALUE before = get_local_size(0) % CLKIT_WARP == 0
                                 ? clkit_scan_by_warps(value, total, scratch)
                                 : clkit_scan_by_segments(value, total, scratch);
#else
  const CLKIT_VALUE before = clkit_scan_by_segments(value, total, scratch);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  return before;
}

/// The same, with this work-item's own value.
CLKIT_INLINE CLKIT_VALUE clkit_group_inclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total,
                                                    local CLKIT_VALUE* scratch) {
  return clkit_combine(clkit_group_exclusive_scan(value, total, scratch), value);
}

/// Every work-item gets the result.
CLKIT_INLINE CLKIT_VALUE clkit_group_reduce(CLKIT_VALUE value, local CLKIT_VALUE* scratch) {
  CLKIT_VALUE total;
  clkit_group_exclusive_scan(value, &total, scratch);
  return total;
}
