// What all shapes of reduce have in common.
#pragma once

#include <clkit/algo/reduce/pieces.h>
#include <clkit/algo/reduce/vectors.h>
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

/// The vector of terms that starts at `first`, with the identity in place of those from `end` on.
CLKIT_INLINE Vector padded_terms(global const T* a, global const T* b, size_t first, size_t end) {
  (void)b;
  Lanes terms;
#pragma unroll
  for (uint lane = 0; lane < LANES; ++lane) {
    terms.at[lane] = first + lane < end ? TERM(a[first + lane], b[first + lane]) : clkit_identity();
  }
  return terms.all;
}
