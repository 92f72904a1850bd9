// A group orders one piece by a small digit. Each work-item counts a run of neighbouring keys in
// counters of its own, so the order is stable without atomics or lock-step.
// Example defines: KEY_BYTES=4 VALUE_BYTES=4 FLOATING=1 CLKIT_VALUE=uint GROUP=128 BYTES=64 DIGIT_BITS=4

#include <clkit/cl/group.h>

#include "sort.h"

#if PIECE > 65535
#error "a piece's ranks must fit in a ushort"
#endif

typedef struct {
  uchar digits[PIECE];
  ushort ranks[DIGITS * GROUP + 1];  // by digit, then by work-item
  Place scratch[GROUP];
} Ranking;

/// Leaves in ranks[digit * GROUP + id] the number of the piece's keys that go before those which
/// work-item `id` has of that digit.
CLKIT_INLINE void rank_runs(global const Key* piece, uint length, Field field, local Ranking* ranking) {
  const uint id = get_local_id(0);
  for (uint i = id; i < length; i += GROUP) ranking->digits[i] = digit_of(piece[i], field);
  for (uint digit = 0; digit < DIGITS; ++digit) ranking->ranks[digit * GROUP + id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id * ITEMS; i < min((id + 1) * ITEMS, length); ++i) {
    ++ranking->ranks[ranking->digits[i] * GROUP + id];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  local ushort* share = ranking->ranks + id * DIGITS;
  Place sum = 0, total;
  for (uint i = 0; i < DIGITS; ++i) sum += share[i];
  uint rank = clkit_group_exclusive_scan(sum, &total, ranking->scratch);
  for (uint i = 0; i < DIGITS; ++i) {
    const uint count = share[i];
    share[i] = rank;
    rank += count;
  }
  if (id == 0) ranking->ranks[DIGITS * GROUP] = length;
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel CLKIT_GROUP(GROUP, 1) void count_digits(KEY_PARAMETERS, uint pass, global Place* counts) {
  local Ranking ranking;
  const ulong start = (ulong)get_group_id(0) * PIECE;
  rank_runs(keys + keys_offset + start, elements_from(start, PIECE, n), field_of_pass(pass, flip, key_bits),
            &ranking);
  for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP) {
    counts[digit * get_num_groups(0) + get_group_id(0)] =
        ranking.ranks[(digit + 1) * GROUP] - ranking.ranks[digit * GROUP];
  }
}

kernel CLKIT_GROUP(GROUP, 1) void move_keys(KEY_PARAMETERS, MOVE_PARAMETERS, global const Place* places) {
  local Ranking ranking;
  local ushort sources[PIECE];
  local Place rank_to_place[DIGITS];
  const uint id = get_local_id(0);
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n);
  keys += keys_offset + start;
  rank_runs(keys, length, field_of_pass(pass, flip, key_bits), &ranking);

  for (uint digit = id; digit < DIGITS; digit += GROUP) {
    rank_to_place[digit] = places[digit * get_num_groups(0) + get_group_id(0)] - ranking.ranks[digit * GROUP];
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
    if (VALUE_BYTES) moved_values[moved_values_offset + place] = values[values_offset + start + source];
  }
}
