// NVIDIA's warp instructions, where CLKIT_NVIDIA_SM is not 0. A warp is 32 consecutive work-items,
// its lanes. All of them must reach each call that exchanges values. sub_group.h has the portable forms.
#pragma once

#include <clkit/cl/numbers.h>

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

CLKIT_INLINE uint clkit_shuffle_word(uint word, uint lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(lane));
  return word;
}

CLKIT_INLINE uint clkit_shuffle_word_up(uint word, uint distance) {
  __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

/// For any number type: the value of another lane; and that of the lane `distance` before this one, or
/// its own if there is none.
#define CLKIT_DEFINE_SHUFFLES(T, lowest, highest)                      \
  CLKIT_GENERIC T clkit_shuffle(T value, uint lane) {                  \
    CLKIT_MOVE_WORDS(T, value, clkit_shuffle_word(word, lane));        \
  }                                                                    \
  CLKIT_GENERIC T clkit_shuffle_up(T value, uint distance) {           \
    CLKIT_MOVE_WORDS(T, value, clkit_shuffle_word_up(word, distance)); \
  }
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_SHUFFLES)

/// A bit for each lane whose flag is 0 if this lane's is, and not 0 if this lane's is not.
CLKIT_INLINE uint clkit_agreeing(uint flag) {
  uint lanes;
  __asm__ volatile(
      "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
      "  @!set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(flag));
  return lanes;
}

// In one instruction, which the compiler does not find.
CLKIT_INLINE uint clkit_and3(uint a, uint b, uint c) {
  __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

/// A bit for each lane whose word has the same lowest byte as this lane's. A vote on each bit is
/// faster than match.any, which takes a turn for each different word.
CLKIT_INLINE uint clkit_match_byte(uint word) {
  uint peers = ~0u;
#pragma unroll
  for (int nibble = 0; nibble < 2; ++nibble) {
    peers = clkit_and3(peers, clkit_agreeing(word & 1), clkit_agreeing(word & 2));
    peers = clkit_and3(peers, clkit_agreeing(word & 4), clkit_agreeing(word & 8));
    // Hidden from the compiler, which would unpack the whole byte at once and run out of predicates.
    __asm__("shr.u32 %0, %0, 4;" : "+r"(word));
  }
  return peers;
}

#endif
