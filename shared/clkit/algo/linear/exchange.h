// How the groups that share a matrix tell each other their results, within one launch. Each number has a
// place of its own, which starts with every bit set, and so needs no flag and no fence. Only if SHARED.
#pragma once

#include <clkit/algo/linear/common.h>

#if IS_DOUBLE
#define Bits ulong
#else
#define Bits uint
#endif
#define PENDING (~(Bits)0)

CLKIT_INLINE void publish(volatile global Bits* place, T value) {
  *place = CLKIT_JOIN(as_, Bits)(isnan(value) ? (T)NAN : value);
}

CLKIT_INLINE T number_of(Bits bits) { return CLKIT_JOIN(as_, T)(bits); }

CLKIT_INLINE T awaited(volatile global const Bits* place) {
  Bits bits;
  do bits = *place;
  while (bits == PENDING);
  return number_of(bits);
}

// Numbers the groups as they start, so that none waits for one that cannot run yet.
CLKIT_INLINE uint own_group(global void* counter, local uint* scratch) {
#if SHARED
  return clkit_group_broadcast(clkit_local_id() == 0 ? atomic_inc((global uint*)counter) + 1 : 0, 0, scratch);
#else
  (void)counter, (void)scratch;
  return get_group_id(0);
#endif
}

// The counter has a cache line to itself.
#define COUNTER_BYTES 128
