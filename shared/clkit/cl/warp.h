// NVIDIA's warp instructions, where CLKIT_NVIDIA_SM is not 0. A warp is 32 consecutive work-items,
// its lanes. All of them must reach each call that exchanges values.
#pragma once

#if CLKIT_NVIDIA_SM

#define CLKIT_WARP 32

/// These three are for one-dimensional groups.
CLKIT_INLINE uint clkit_lane(void) { return (uint)get_local_id(0) % CLKIT_WARP; }
CLKIT_INLINE uint clkit_warp(void) { return (uint)get_local_id(0) / CLKIT_WARP; }
/// A bit for each lane before this one.
CLKIT_INLINE uint clkit_lanes_before(void) { return (1u << clkit_lane()) - 1; }

/// A barrier for one warp, which also orders its accesses to local memory.
CLKIT_INLINE void clkit_warp_barrier(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

/// A bit for each lane whose condition holds.
CLKIT_INLINE uint clkit_ballot(bool condition) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                   : "=r"(lanes)
                   : "r"((uint)condition));
  return lanes;
}

/// The word of another lane.
CLKIT_INLINE uint clkit_shuffle(uint word, uint lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(lane));
  return word;
}

/// The word of the lane `distance` before this one, or its own if there is none.
CLKIT_INLINE uint clkit_shuffle_up(uint word, uint distance) {
  __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

/// A bit for each lane whose word has the same lowest `bits` bits as this lane's. A vote on each
/// bit is faster than match.any, which takes a turn for each different word.
CLKIT_INLINE uint clkit_match(uint word, int bits) {
  uint peers = ~0u;
#pragma unroll
  for (int bit = 0; bit < bits; ++bit) {
    uint agreeing;
    __asm__ volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
        "  @!set not.b32 %0, %0; }"
        : "=r"(agreeing)
        : "r"(word & 1u << bit));
    peers &= agreeing;
  }
  return peers;
}

#endif
