// Transforms that a group holds in its registers. This is Stockham's algorithm again, and its stages exchange
// their points through local memory.
#pragma once

#include <clkit/algo/fft/fft_butterfly.h>
#include <clkit/algo/fft/fft_plan.h>

// The first stage's work-items write first_radix points apart. If that is even, a gap after each
// butterfly puts them in different banks.
CLKIT_INLINE uint padded(Plan plan, uint position) {
  return position + (plan.first_radix % 2 == 0 ? position / plan.first_radix : 0);
}

// Doubles would overflow the cache, so most of theirs are the product of two others.
CLKIT_INLINE Complex twiddle(global const Pair* twiddles, int r, int span) {
  const int low = sizeof(T) == 8 && r > 4 ? r % 4 : 0;
  const Complex high = from_pair(twiddles[(r - low) * span - 1]);
  return low > 0 ? times(high, from_pair(twiddles[low * span - 1])) : high;
}

CLKIT_INLINE void read_exchange(Plan plan, Complex* points, int radix, int span, Role role,
                                local const Pair* exchange, global const Pair* twiddles) {
  FOR_HELD(i, radix) {
    if (!holds(plan, role, i, radix)) continue;
    const uint number = role.item + i / radix * plan.items, r = i % radix;
    const uint place = padded(plan, number) + padded(plan, r * (plan.length / radix));
    points[i] = from_pair(exchange[role.line * plan.pitch + place]);
    if (r > 0) points[i] = times(points[i], twiddle(twiddles + number % span, r, span));
  }
}

CLKIT_INLINE void write_exchange(Plan plan, const Complex* points, int radix, int span, Role role,
                                 local Pair* exchange) {
  FOR_HELD(i, radix) {
    if (!holds(plan, role, i, radix)) continue;
    const uint number = role.item + i / radix * plan.items, r = i % radix;
    const uint first = number / span * span * radix + number % span;
    exchange[role.line * plan.pitch + padded(plan, first) + padded(plan, r * span)] = to_pair(points[i]);
  }
}

// Joins transforms of `span` points, `radix` at a time.
CLKIT_INLINE void run_stage(Plan plan, Complex* points, int radix, int span, local Pair* exchange,
                            global const Pair* twiddles) {
  const bool first = span == 1, last = span * radix == plan.length;
  const Role role = role_for(plan, last ? plan.strided_out : plan.strided_in);
  if (!first) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // in place, it also parts reads from writes
    read_exchange(plan, points, radix, span, role, exchange, twiddles);
  }
  CLKIT_UNROLL
  for (int round = 0; round < rounds_of(plan, radix); ++round) butterfly(points + round * radix, radix);
  if (!last) {
    if (!first) barrier(CLK_LOCAL_MEM_FENCE);
    write_exchange(plan, points, radix, span, role, exchange);
  }
}

// Takes the points of the role that reads, for the first radix, and leaves those of the role that writes,
// for the last. With only one stage, the two roles must be the same.
CLKIT_INLINE void transform(Plan plan, Complex* points, local Pair* exchange, global const Pair* twiddles) {
#define STAGE(pass, radix, span) \
  if (plan.number == pass) run_stage(plan, points, radix, span, exchange, twiddles);
  STAGES
}
