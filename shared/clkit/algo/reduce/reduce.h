// What all shapes of reduce have in common.
#pragma once

#include <clkit/algo/reduce/pieces.h>
#include <clkit/cl/group.h>

typedef CLKIT_VALUE T;
#define ITEMS (BYTES / CLKIT_VALUE_BYTES)

#define REDUCE_PARAMETERS                                                                          \
  global const T *a, ulong a_offset, global const T *b, ulong b_offset, ulong n, global T *totals, \
      ulong totals_offset

/// One term of the reduction, or a vector of them. Only dot reads its second array.
#if PRODUCTS
#define TERM(from_a, from_b) ((from_a) * (from_b))
#else
#define TERM(from_a, from_b) (from_a)
#endif
