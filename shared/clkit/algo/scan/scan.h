// What all shapes of scan have in common.
#pragma once

#include <clkit/algo/reduce/pieces.h>
#include <clkit/algo/reduce/vectors.h>
#include <clkit/cl/group.h>

typedef CLKIT_VALUE T;
#define ITEMS (BYTES / CLKIT_VALUE_BYTES)

#define INPUT_PARAMETERS global const T *in, ulong in_offset, ulong n
#define OUTPUT_PARAMETERS global T *out, ulong out_offset, uint inclusive

/// All that comes before a piece. A scan of only one piece has no carries.
CLKIT_INLINE T carry_into(size_t piece, global const T* carries) {
  return piece == 0 ? clkit_identity() : carries[piece];
}

/// Takes `value` into the running total, and returns what the scan puts in its place.
CLKIT_INLINE T advance(T* running, T value, uint inclusive) {
  const T before = *running;
  *running = clkit_combine(before, value);
  return inclusive ? *running : before;
}

/// The same for the lanes of a vector, one after the other.
CLKIT_INLINE Vector advance_lanes(T* running, Vector values, uint inclusive) {
  Lanes lanes = {values};
#pragma unroll
  for (uint lane = 0; lane < LANES; ++lane) lanes.at[lane] = advance(running, lanes.at[lane], inclusive);
  return lanes.all;
}
