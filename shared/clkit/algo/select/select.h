// What all shapes of select have in common.
#pragma once

#include <clkit/algo/reduce/pieces.h>

#define ITEMS (BYTES / T_BYTES)
#define PIECE (GROUP * ITEMS)

#define INPUT_PARAMETERS global const T *in, ulong in_offset, ulong n
#define OUTPUT_PARAMETERS global T *out, ulong out_offset, global ulong *count, ulong count_offset

CLKIT_INLINE bool keeps(T x, ulong i) {
  (void)x, (void)i;
  return PREDICATE;
}

/// Where a piece's elements go. `ends` holds the number kept up to the end of each piece.
CLKIT_INLINE ulong kept_before(size_t piece, global const ulong* ends) {
  return piece == 0 ? 0 : ends[piece - 1];
}
