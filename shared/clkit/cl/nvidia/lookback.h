// A scan across the groups of one launch, by decoupled look-back (Merrill and Garland, 2016).
// Only for devices with Traits::groups_may_wait. group_operator.h says how to choose the type and
// the operator.
//
// `states` holds 4 * (groups + 1) ulongs, which must be 0 at the launch. With CLKIT_REUSED_STATES defined as
// 1, and a group for each tile, they need be 0 only at the first of any number of launches.
// With CLKIT_REPRODUCIBLE defined as 1, floats are rounded the same way on every run.
// CLKIT_PAUSE_NS, if defined, is a pause before each look at the states.

#include <clkit/cl/warp_scan.h>

#ifndef CLKIT_LOOKBACK_H
#define CLKIT_LOOKBACK_H

#ifndef CLKIT_REPRODUCIBLE
#define CLKIT_REPRODUCIBLE 0
#endif

#ifndef CLKIT_REUSED_STATES
#define CLKIT_REUSED_STATES 0
#endif

// The ticket counter and each tile's state have 32 bytes, a sector of the cache, to themselves.
// Packed closer, they make the reads of waiting groups hold up the writes that they wait for.
#define CLKIT_STATE_ULONGS 4

/// What a tile has published: nothing, its own total, or the total of itself and all before it.
enum { CLKIT_TILE_PENDING, CLKIT_TILE_TOTAL, CLKIT_TILE_PREFIX };

/// Numbers the groups in the order in which they start, so that none waits for one that cannot run
/// yet. It holds one barrier.
CLKIT_INLINE uint clkit_take_tile(global void* counter, local uint* ticket) {
  if (get_local_id(0) == 0) *ticket = atomic_inc((global uint*)counter);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *ticket;
}

/// The group asks the L2 cache for a later tile of an array. That keeps the memory busy while groups
/// wait for each other, and the group that takes the tile has it soon.
CLKIT_INLINE void clkit_prefetch_tile(global const void* array, ulong array_bytes, uint tile,
                                      uint tile_bytes) {
  const uint line = 128;
  const ulong start = (ulong)tile * tile_bytes;
  if (start + tile_bytes > array_bytes) return;
  for (uint i = get_local_id(0) * line; i < tile_bytes; i += clkit_group_size() * line)
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((global const char*)array + start + i));
}

// Each 32 bits of a value share a ulong with the status, so no fence is needed between the two.
CLKIT_INLINE void clkit_publish(volatile global ulong* states, uint tile, uint status, CLKIT_VALUE value) {
  const ClkitWords parts = {value};
#pragma unroll
  for (int i = 0; i < CLKIT_VALUE_WORDS; ++i) {
    states[(tile + 1) * CLKIT_STATE_ULONGS + i] = upsample(status, parts.words[i]);
  }
}

CLKIT_INLINE uint clkit_peek(volatile global ulong* states, int tile, CLKIT_VALUE* value) {
  *value = clkit_identity();
  if (tile < 0) return CLKIT_TILE_PREFIX;
  ClkitWords parts;
  uint status = 0;
#pragma unroll
  for (int i = 0; i < CLKIT_VALUE_WORDS; ++i) {
    const ulong state = states[(tile + 1) * CLKIT_STATE_ULONGS + i];
    parts.words[i] = state;
    // The halves of two different values come out as pending.
    status = i == 0 || status == state >> 32 ? state >> 32 : CLKIT_TILE_PENDING;
  }
  *value = parts.value;
  return status;
}

// Strictly from left to right, so that the result is the same whichever lane had the last prefix.
CLKIT_INLINE CLKIT_VALUE clkit_fold_lanes(CLKIT_VALUE value) {
  CLKIT_VALUE total = clkit_identity();
#pragma unroll
  for (uint lane = 0; lane < CLKIT_WARP; ++lane)
    total = clkit_combine(total, clkit_value_of_lane(value, lane));
  return total;
}

/// Publishes a tile's total, and returns those of all tiles before it, combined. One whole warp
/// calls it, and inspects 32 tiles at a time until it meets a prefix.
CLKIT_INLINE CLKIT_VALUE clkit_look_back(global ulong* states, uint tile, CLKIT_VALUE total) {
  // Added to each status, so that those of earlier launches read as pending.
  const uint epoch = CLKIT_REUSED_STATES ? states[1] : 0;
  if (clkit_lane() == 0) clkit_publish(states, tile, epoch + CLKIT_TILE_TOTAL, total);

  CLKIT_VALUE before = clkit_identity();
  for (int window = (int)tile - CLKIT_WARP;;) {
    CLKIT_VALUE value;
#if CLKIT_PAUSE_NS
    __asm__ volatile("nanosleep.u32 %0;" ::"n"(CLKIT_PAUSE_NS));
#endif
    const int other = window + (int)clkit_lane();
    const uint status = clkit_peek(states, other, &value) - (other < 0 ? 0 : epoch);
    const uint prefixes = clkit_ballot(status == CLKIT_TILE_PREFIX);
    const bool needed = prefixes >> clkit_lane() <= 1;  // no later lane has a prefix
    if (clkit_ballot(needed && status != CLKIT_TILE_TOTAL && status != CLKIT_TILE_PREFIX)) continue;
#if CLKIT_REPRODUCIBLE
    if (!prefixes) continue;
#endif

    if (!needed) value = clkit_identity();
    before = clkit_combine(CLKIT_REPRODUCIBLE ? clkit_fold_lanes(value) : clkit_warp_reduce(value), before);
    if (prefixes) break;
    window -= CLKIT_WARP;
  }

  if (clkit_lane() == 0) clkit_publish(states, tile, epoch + CLKIT_TILE_PREFIX, clkit_combine(before, total));
  // Once the last tile knows all before it, every group has its ticket and has read the epoch.
  if (CLKIT_REUSED_STATES && clkit_lane() == 0 && tile == get_num_groups(0) - 1)
    states[0] = 0, states[1] = epoch + 4;
  return before;
}

/// All that comes before this warp in the launch, from the total of each warp. The whole group
/// calls it. `scratch` has an element for each warp, and one more.
CLKIT_INLINE CLKIT_VALUE clkit_scan_all_warps(global ulong* states, uint tile, CLKIT_VALUE warp_total,
                                              local CLKIT_VALUE* scratch) {
  CLKIT_VALUE total;
  const CLKIT_VALUE in_tile = clkit_scan_warps(warp_total, &total, scratch + 1);
  if (clkit_warp() == 0) {
    const CLKIT_VALUE before = clkit_look_back(states, tile, total);
    if (clkit_lane() == 0) *scratch = before;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return clkit_combine(*scratch, in_tile);
}

#endif
