// Merges all the sorted runs of a line in one launch. A key's place is the number of keys that go before it,
// which a bisection of each run finds. That is much work, but for a short line less time than more launches.
// Interface: 1
// Example defines: KEY_BYTES=4 VALUE_BYTES=8 FLOATING=1 GROUP=256 KEYS=32 RUN=1024

#include "sort.h"

// A group places KEYS keys. Each has SHARERS work-items, which search several runs at a time.
#define SHARERS (GROUP / KEYS)
#define FOR_SEARCHES(i) CLKIT_UNROLL for (uint i = 0; i < 4; ++i)

kernel CLKIT_GROUP(GROUP, 1) void merge_runs(global const Key* restrict runs,
                                             global const Value* restrict values, uint n, ulong flip,
                                             uint key_bits, global Key* sorted, ulong sorted_offset,
                                             global Value* moved, ulong moved_offset) {
  local uint counts[SHARERS][KEYS];
  const uint own = get_local_id(0) % KEYS, sharer = get_local_id(0) / KEYS;
  const uint index = (uint)get_group_id(0) * KEYS + own;
  const Key key = runs[min(index, n - 1)], bits = sorted_bits(key, flip, key_bits);

  uint before = 0;
  for (uint first = sharer * RUN; first < n; first += 4 * SHARERS * RUN) {
    uint ends[4];
    FOR_SEARCHES(i) ends[i] = first + i * SHARERS * RUN;
    // Steps of RUN / 2 down to 1, and 1 again to reach a run's end.
    for (uint step = RUN; step > 0; step /= 2) {
      const uint stride = max(step / 2, 1u);
      FOR_SEARCHES(i) {
        const uint at = ends[i] + stride - 1;
        const Key met = sorted_bits(runs[min(at, n - 1)], flip, key_bits);
        if ((at < n) & ((met < bits) | ((met == bits) & (at < index)))) ends[i] += stride;
      }
    }
    FOR_SEARCHES(i) before += ends[i] - (first + i * SHARERS * RUN);
  }
  counts[sharer][own] = before;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (sharer > 0 || index >= n) return;
  for (uint other = 1; other < SHARERS; ++other) before += counts[other][own];
  sorted[sorted_offset + before] = key;
  if (VALUE_BYTES) moved[moved_offset + before] = values[index];
}
