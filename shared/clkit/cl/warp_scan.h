// Reduce and scan across an NVIDIA warp, in registers. group_operator.h says how to choose the
// type and the operator.
#pragma once

#include <clkit/cl/group_operator.h>
#include <clkit/cl/warp.h>

#if CLKIT_NVIDIA_SM

/// A value as the 32-bit words that a shuffle moves.
#define CLKIT_VALUE_WORDS ((int)sizeof(CLKIT_VALUE) / 4)
typedef union {
  CLKIT_VALUE value;
  uint words[CLKIT_VALUE_WORDS];
} ClkitWords;

CLKIT_INLINE CLKIT_VALUE clkit_value_of_lane(CLKIT_VALUE value, uint lane) {
  ClkitWords moved = {value};
#pragma unroll
  for (int i = 0; i < CLKIT_VALUE_WORDS; ++i) moved.words[i] = clkit_shuffle(moved.words[i], lane);
  return moved.value;
}

/// The value of the lane `distance` before this one, or the identity if there is none.
CLKIT_INLINE CLKIT_VALUE clkit_value_before(CLKIT_VALUE value, uint distance) {
  ClkitWords moved = {value};
#pragma unroll
  for (int i = 0; i < CLKIT_VALUE_WORDS; ++i) moved.words[i] = clkit_shuffle_up(moved.words[i], distance);
  return clkit_lane() >= distance ? moved.value : clkit_identity();
}

CLKIT_INLINE CLKIT_VALUE clkit_warp_inclusive_scan(CLKIT_VALUE value) {
#pragma unroll
  for (uint distance = 1; distance < CLKIT_WARP; distance *= 2) {
    value = clkit_combine(clkit_value_before(value, distance), value);
  }
  return value;
}

/// The values of the lanes before this one, combined. `total` gets those of all lanes.
CLKIT_INLINE CLKIT_VALUE clkit_warp_exclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total) {
  const CLKIT_VALUE inclusive = clkit_warp_inclusive_scan(value);
  *total = clkit_value_of_lane(inclusive, CLKIT_WARP - 1);
  return clkit_value_before(inclusive, 1);
}

/// Every lane gets the result.
CLKIT_INLINE CLKIT_VALUE clkit_warp_reduce(CLKIT_VALUE value) {
  return clkit_value_of_lane(clkit_warp_inclusive_scan(value), CLKIT_WARP - 1);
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
