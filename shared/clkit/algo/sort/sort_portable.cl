// A group orders one tile by a small digit. Each work-item counts a run of neighbouring keys in
// counters of its own, so the order is stable without atomics or lock-step.
// Interface: 2
// Example defines: KEY_BYTES=4 VALUE_BYTES=4 FLOATING=1 CLKIT_VALUE=uint GROUP=128 BYTES=64 DIGIT_BITS=4

#include "sort.h"

#include <clkit/cl/collectives.h>

#if TILE > 65535
#error "a tile's ranks must fit in a ushort"
#endif

typedef struct {
  uchar digits[TILE];
  ushort ranks[DIGITS * GROUP + 1];  // by digit, then by work-item
} Ranking;

/// Leaves in ranks[digit * GROUP + id] the number of the tile's keys that go before those which
/// work-item `id` has of that digit.
CLKIT_INLINE void rank_runs(global const Key* tile, uint length, Field field, local Ranking* ranking,
                            local uint* scratch) {
  const uint id = get_local_id(0);
  for (uint i = id; i < length; i += GROUP) ranking->digits[i] = digit_of(tile[i], field);
  for (uint digit = 0; digit < DIGITS; ++digit) ranking->ranks[digit * GROUP + id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id * ITEMS; i < min((id + 1) * ITEMS, length); ++i) {
    ++ranking->ranks[ranking->digits[i] * GROUP + id];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  local ushort* share = ranking->ranks + id * DIGITS;
  uint sum = 0;
  for (uint i = 0; i < DIGITS; ++i) sum += share[i];
  uint rank = clkit_group_prefix_sum(sum, scratch);
  for (uint i = 0; i < DIGITS; ++i) {
    const uint count = share[i];
    share[i] = rank;
    rank += count;
  }
  if (id == 0) ranking->ranks[DIGITS * GROUP] = length;
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel CLKIT_GROUP(GROUP, 1) void count_digits(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                               uint key_bits, uint pass, global Place* counts) {
  local Ranking ranking;
  CLKIT_GROUP_SCRATCH(scratch);
  const ulong start = (ulong)get_group_id(0) * TILE;
  rank_runs(keys + keys_offset + get_group_id(1) * n + start, clkit_tile_length(start, TILE, n),
            field_of_pass(pass, flip, key_bits), &ranking, scratch);
  for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP) {
    counts[count_index(digit)] = ranking.ranks[(digit + 1) * GROUP] - ranking.ranks[digit * GROUP];
  }
}

kernel CLKIT_GROUP(GROUP, 1) void move_keys(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                            uint key_bits, uint pass, global Key* moved_keys,
                                            ulong moved_keys_offset, global const Value* values,
                                            ulong values_offset, global Value* moved_values,
                                            ulong moved_values_offset, global const Place* places) {
  local Ranking ranking;
  CLKIT_GROUP_SCRATCH(scratch);
  local ushort sources[TILE];
  local Place rank_to_place[DIGITS];
  const uint id = get_local_id(0);
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n);
  keys += keys_offset + get_group_id(1) * n + start;
  values += values_offset + get_group_id(1) * n + start;
  rank_runs(keys, length, field_of_pass(pass, flip, key_bits), &ranking, scratch);

  for (uint digit = id; digit < DIGITS; digit += GROUP) {
    rank_to_place[digit] = places[count_index(digit)] - ranking.ranks[digit * GROUP];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id * ITEMS; i < min((id + 1) * ITEMS, length); ++i) {
    sources[ranking.ranks[ranking.digits[i] * GROUP + id]++] = i;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The scattered reads come from the cache, and the writes are contiguous within each digit.
  for (uint rank = id; rank < length; rank += GROUP) {
    const uint source = sources[rank];
    const Place place = rank_to_place[ranking.digits[source]] + rank;
    moved_keys[moved_keys_offset + place] = keys[source];
    if (VALUE_BYTES) moved_values[moved_values_offset + place] = values[source];
  }
}
