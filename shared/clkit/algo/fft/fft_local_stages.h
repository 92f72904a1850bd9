// Transforms that a group holds in its registers: LINES lines of LENGTH points, with ITEMS work-items for
// each line. This is Stockham's algorithm again, and its STAGES exchange their points through local memory.
#pragma once

#include <clkit/algo/fft/fft_butterfly.h>

// The first stage's work-items write FIRST_RADIX points apart. If that is even, a gap after each
// butterfly puts them in different banks.
#define PADDED(position) ((position) + (FIRST_RADIX % 2 == 0 ? (position) / FIRST_RADIX : 0))
// Lines start spread evenly over the banks, which hold 16 pairs of floats.
#define SKEW (!STRIDED_IN && ITEMS < 16 ? ITEMS : LINES < 16 ? 16 / LINES : 1)
#define PITCH ((PADDED(LENGTH) + 15) / 16 * 16 + SKEW)

// Which line of its group a work-item serves, and as which of that line's items.
typedef struct {
  uint line, item;
} Role;

// Neighbouring work-items take neighbouring addresses.
CLKIT_INLINE Role role_for(bool strided) {
  const uint id = get_local_id(0);
  Role role;
  role.line = strided ? id % LINES : id / ITEMS;
  role.item = strided ? id / LINES : id % ITEMS;
  return role;
}

// A stage has LENGTH / radix butterflies, which a line's work-items take in rounds.
#define ROUNDS(radix) ((LENGTH / (radix) + ITEMS - 1) / ITEMS)
#define HELD(radix) (ROUNDS(radix) * (radix))

// Whether a work-item has a point i in such a stage: the last round may not be full.
CLKIT_INLINE bool holds(Role role, int i, int radix) {
  return LENGTH / radix % ITEMS == 0 || role.item + i / radix * ITEMS < (uint)(LENGTH / radix);
}

// Before the first stage and after the last, point i is this far along the line from role.item.
CLKIT_INLINE int offset_of(int i, int radix) { return i / radix * ITEMS + i % radix * (LENGTH / radix); }

// Doubles would overflow the cache, so most of theirs are the product of two others.
CLKIT_INLINE Complex twiddle(global const Pair* twiddles, int r, int span) {
  const int low = sizeof(T) == 8 && r > 4 ? r % 4 : 0;
  const Complex high = from_pair(twiddles[(r - low) * span - 1]);
  return low > 0 ? times(high, from_pair(twiddles[low * span - 1])) : high;
}

CLKIT_INLINE void read_exchange(Complex* points, int radix, int span, Role role, local const Pair* exchange,
                                global const Pair* twiddles) {
  CLKIT_UNROLL
  for (int i = 0; i < HELD(radix); ++i) {
    if (!holds(role, i, radix)) continue;
    const uint number = role.item + i / radix * ITEMS, r = i % radix;
    points[i] = from_pair(exchange[role.line * PITCH + PADDED(number) + PADDED(r * (LENGTH / radix))]);
    if (r > 0) points[i] = times(points[i], twiddle(twiddles + number % span, r, span));
  }
}

CLKIT_INLINE void write_exchange(const Complex* points, int radix, int span, Role role,
                                 local Pair* exchange) {
  CLKIT_UNROLL
  for (int i = 0; i < HELD(radix); ++i) {
    if (!holds(role, i, radix)) continue;
    const uint number = role.item + i / radix * ITEMS, r = i % radix;
    const uint first = number / span * span * radix + number % span;
    exchange[role.line * PITCH + PADDED(first) + PADDED(r * span)] = to_pair(points[i]);
  }
}

// Joins transforms of `span` points, `radix` at a time.
CLKIT_INLINE void run_stage(Complex* points, int radix, int span, local Pair* exchange,
                            global const Pair* twiddles) {
  const bool first = span == 1, last = span * radix == LENGTH;
  const Role role = role_for(last ? STRIDED_OUT : STRIDED_IN);
  if (!first) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // in place, it also parts reads from writes
    read_exchange(points, radix, span, role, exchange, twiddles);
  }
  CLKIT_UNROLL
  for (int round = 0; round < ROUNDS(radix); ++round) butterfly(points + round * radix, radix);
  if (!last) {
    if (!first) barrier(CLK_LOCAL_MEM_FENCE);
    write_exchange(points, radix, span, role, exchange);
  }
}

// Takes the points of role_for(STRIDED_IN) for FIRST_RADIX, and leaves those of role_for(STRIDED_OUT)
// for LAST_RADIX. With only one stage, the two roles must be the same.
CLKIT_INLINE void transform(Complex* points, local Pair* exchange, global const Pair* twiddles) {
#define STAGE(radix, span) run_stage(points, radix, span, exchange, twiddles);
  STAGES
}
