// Reduce and scan across an NVIDIA warp, with the program's one type and operator: see group_operator.h.

#include <clkit/cl/group_operator.h>

#if CLKIT_NVIDIA_SM && !defined(CLKIT_WARP_SCAN_H)
#define CLKIT_WARP_SCAN_H

#include <clkit/cl/nvidia/warp.h>

/// A value as the 32-bit words that a shuffle moves.
#define CLKIT_VALUE_WORDS ((int)sizeof(CLKIT_VALUE) / 4)
typedef union {
  CLKIT_VALUE value;
  uint words[CLKIT_VALUE_WORDS];
} ClkitWords;

CLKIT_INLINE CLKIT_VALUE clkit_value_of_lane(CLKIT_VALUE value, uint lane) {
  return clkit_sub_group_shuffle((ClkitValue){value}, lane, 0).value;
}

/// The value of the lane `distance` before this one, or the identity if there is none.
CLKIT_INLINE CLKIT_VALUE clkit_value_before(CLKIT_VALUE value, uint distance) {
  value = clkit_sub_group_shuffle_up((ClkitValue){value}, distance, 0).value;
  return clkit_lane() >= distance ? value : clkit_identity();
}

/// The values of the lanes before this one, combined. `total` gets those of all lanes.
CLKIT_INLINE CLKIT_VALUE clkit_warp_exclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total) {
  return clkit_team_exclusive_scan(value, total, CLKIT_WARP, 0);
}

CLKIT_INLINE CLKIT_VALUE clkit_warp_inclusive_scan(CLKIT_VALUE value) {
  CLKIT_VALUE total;
  return clkit_combine(clkit_warp_exclusive_scan(value, &total), value);
}

/// Every lane gets the result.
CLKIT_INLINE CLKIT_VALUE clkit_warp_reduce(CLKIT_VALUE value) {
  return clkit_team_reduce(value, CLKIT_WARP, 0);
}

/// The `warp_total`s of the group's warps before this one, combined; `total` gets those of all.
/// It holds one barrier, and `scratch` has an element for each warp.
CLKIT_INLINE CLKIT_VALUE clkit_scan_warps(CLKIT_VALUE warp_total, CLKIT_VALUE* total,
                                          local CLKIT_VALUE* scratch) {
  if (clkit_lane() == 0) scratch[clkit_warp()] = warp_total;
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool is_warp = clkit_lane() < (uint)get_local_size(0) / CLKIT_WARP;
  const CLKIT_VALUE before =
      clkit_warp_exclusive_scan(is_warp ? scratch[clkit_lane()] : clkit_identity(), total);
  return clkit_value_of_lane(before, clkit_warp());
}

#endif
