// A work-item bisects for ITEMS values at once, ROUNDS times. Every search takes the same steps, so no branch
// depends on a key, and the loads of a step wait for memory together.
// Interface: 1
// Example defines: DENSE=1 INDEX_TYPE=uint GROUP=256 ITEMS=2 ROUNDS=1

#include <clkit/array/sequence.h>
#include <clkit/cl/tiles.h>

#define FOR_ITEMS(item) CLKIT_UNROLL for (uint item = 0; item < ITEMS; ++item)

CLKIT_INLINE bool goes_behind(Result value, Result key, uint behind_equals) {
  return behind_equals ? !CLKIT_SORTS_BEFORE(value, key) : CLKIT_SORTS_BEFORE(key, value);
}

kernel CLKIT_GROUP(GROUP, 1) void search(INPUT_PARAMETERS Grid grid, ulong n, global const Result* keys,
                                         ulong keys_offset, ulong key_count, uint behind_equals,
                                         global INDEX_TYPE* indices, ulong indices_offset) {
  const Inputs inputs = INPUTS;
  keys += keys_offset;
  for (uint round = 0; round < ROUNDS; ++round) {
    const ulong first = ((ulong)get_group_id(0) * ROUNDS + round) * GROUP * ITEMS + get_local_id(0);
    if (first >= n) return;
    Result values[ITEMS];
    INDEX_TYPE places[ITEMS] = {0};
    FOR_ITEMS(item) values[item] = element_of(&inputs, &grid, min(first + item * GROUP, n - 1));

    // The answer is from `place` to `place + open`.
    for (INDEX_TYPE open = key_count; open > 0; open /= 2) {
      const INDEX_TYPE step = open - open / 2;
      FOR_ITEMS(item)
      places[item] += goes_behind(values[item], keys[places[item] + step - 1], behind_equals) ? step : 0;
    }
    FOR_ITEMS(item) {
      if (first + item * GROUP < n) indices[indices_offset + first + item * GROUP] = places[item];
    }
  }
}
