// What all shapes of histogram have in common. A group has COUNTERS counters in local memory, which
// hold up to COPIES copies of each bin, side by side. Bins that do not fit are counted in the result.
// The y of a launch is the line of the batch.
#pragma once

#include <clkit/array/sequence.h>

#define T Result
// On a CPU, copies that leave the first cache cost more than they save.
#define CACHED_COUNTERS min(8192u, (uint)COUNTERS)

#if COUNTERS < 256 * COPIES
#error "the copies of a byte's bins must fit"
#endif

typedef struct {
  uint count;
  float low, high, per_unit;
  float doubt;  // how far rounding can move (x - low) * per_unit
} Bins;

typedef struct {
  Bins bins;
  global const float* edges;
  local uint* counters;
  uint copies;  // a power of two, or 0
  global uint* counts;
  uint count_words;
} Tally;

/// A 64-bit count is two words, lowest first, since many devices have no 64-bit atomics.
CLKIT_INLINE void add_to_result(const Tally* tally, uint bin, uint amount) {
  global uint* count = tally->counts + bin * tally->count_words;
  if (tally->count_words == 1) {
    atomic_add(count, amount);  // which need not wait for its answer
  } else if (atomic_add(count, amount) > UINT_MAX - amount) {
    atomic_inc(count + 1);
  }
}

/// Clears the group's counters.
CLKIT_INLINE Tally begin_tally(Bins bins, global const float* edges, local uint* counters,
                               global uint* counts, uint count_words) {
  Tally tally = {bins,       edges, counters, COPIES, counts + get_group_id(1) * bins.count * count_words,
                 count_words};
  const uint room = max(GROUP == 1 ? CACHED_COUNTERS : (uint)COUNTERS, min(bins.count, (uint)COUNTERS));
  while (FLOATING && tally.copies * bins.count > room) tally.copies /= 2;
  for (uint i = get_local_id(0); i < tally.copies * bins.count; i += GROUP) counters[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return tally;
}

CLKIT_INLINE void end_tally(const Tally* tally) {
  barrier(CLK_LOCAL_MEM_FENCE);
  // A CPU's cores start at different bins, or they would pass each cache line to and fro.
  const uint count = tally->bins.count, first = GROUP == 1 ? count / get_num_groups(0) * get_group_id(0) : 0;
  for (uint i = first + get_local_id(0); i < first + count; i += GROUP) {
    const uint bin = i < count ? i : i - count;
    uint sum = 0;
    // Neighbouring work-items start at different copies, and so in different banks.
    for (uint copy = bin; copy < bin + tally->copies; ++copy) {
      sum += tally->counters[bin * tally->copies + (copy & (tally->copies - 1))];
    }
    if (sum) add_to_result(tally, bin, sum);
  }
}

/// For an x within the range. Only one that is close to an edge is compared with the edges.
CLKIT_INLINE uint bin_of(const Tally* tally, float x) {
  const uint last = tally->bins.count - 1;
  const float position = (x - tally->bins.low) * tally->bins.per_unit;
  uint bin = min((uint)position, last);
  if (fabs(position - bin - 0.5f) < 0.5f - tally->bins.doubt) return bin;
  while (x < tally->edges[bin]) --bin;
  while (bin < last && x >= tally->edges[bin + 1]) ++bin;
  return bin;
}

/// Counts x in one of the copies, which `spread` chooses.
CLKIT_INLINE void count_value(const Tally* tally, T x, uint spread) {
#if FLOATING
  if (!(x >= tally->bins.low && x <= tally->bins.high)) return;
  const uint bin = bin_of(tally, x);
#else
  const uint bin = x;
#endif
  local uint* counter = tally->counters + bin * tally->copies + (spread & (tally->copies - 1));
  if (tally->copies == 0) {
    add_to_result(tally, bin, 1);
  } else if (GROUP == 1) {
    ++*counter;
  } else {
    atomic_inc(counter);
  }
}
