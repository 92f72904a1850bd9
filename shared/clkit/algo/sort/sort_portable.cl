// A pass of a radix sort that needs no sub-groups, and in which no group waits for another. One kernel counts
// each tile's digits. The other orders the tile in local memory, so that the keys of a digit leave together.
// Interface: 2
// Example defines: KEY_BYTES=4 VALUE_BYTES=8 FLOATING=1 CLKIT_VALUE=uint GROUP=256 BYTES=96 DIGIT_BITS=8

#include "sort.h"

#include <clkit/cl/collectives.h>

// A team holds rows of neighbouring keys, and has a word for each digit. Its upper half counts the team's
// keys of that digit. Its lower half has a bit for each work-item that has the digit in the present row.
#define TEAM (GROUP < 16 ? GROUP : 16)
#define TEAMS (GROUP / TEAM)
#define ONE_KEY 0x10000u
#define DIGITS_EACH ((DIGITS - 1) / GROUP + 1)

#if TILE > 65535 || GROUP % TEAM != 0
#error "a tile's counts must fit in 16 bits, and a group must be whole teams"
#endif

// Only unrolled loops keep the rows in registers. A CPU's compiler would take long over their barriers.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define FOR_ROWS(row) _Pragma("unroll 1") for (uint row = 0; row < ITEMS; ++row)
#else
#define FOR_ROWS(row) CLKIT_UNROLL for (uint row = 0; row < ITEMS; ++row)
#endif
#define FOR_OWN_DIGITS(digit) \
  for (uint digit = id * DIGITS_EACH; digit < min((id + 1) * DIGITS_EACH, (uint)DIGITS); ++digit)

kernel CLKIT_GROUP(GROUP, 1) void count_digits(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                               uint key_bits, uint pass, global Place* counts) {
  local uint counters[DIGITS];
  const uint id = get_local_id(0);
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n);
  keys += keys_offset + get_group_id(1) * n + start;
  Key held[ITEMS];
  FOR_ROWS(row) held[row] = keys[min(row * GROUP + id, length - 1)];
  FOR_OWN_DIGITS(digit) counters[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const Field field = field_of_pass(pass, flip, key_bits);
  FOR_ROWS(row) if (row * GROUP + id < length) atomic_inc(counters + digit_of(held[row], field));
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN_DIGITS(digit) counts[count_index(digit)] = counters[digit];
}

/// How many of the team's keys of this digit come before this one.
CLKIT_INLINE uint take_rank(local uint* word, uint lane) {
  atomic_add(word, ONE_KEY | 1u << lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint seen = *word, from_here = seen % ONE_KEY >> lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (from_here == 1) atomic_sub(word, seen % ONE_KEY);
  return seen / ONE_KEY - popcount(from_here);
}

typedef union {
  uint words[TEAMS][DIGITS];
  Key keys[TILE];
  Value values[VALUE_BYTES ? TILE : 1];
} Room;

kernel CLKIT_GROUP(GROUP, 1) void move_keys(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                            uint key_bits, uint pass, global Key* moved_keys,
                                            ulong moved_keys_offset, global const Value* values,
                                            ulong values_offset, global Value* moved_values,
                                            ulong moved_values_offset, global const Place* places) {
  local Room room;
  local Place rank_to_place[DIGITS];
  CLKIT_GROUP_SCRATCH(scratch);
  const uint id = get_local_id(0), team = id / TEAM, first = team * TEAM * ITEMS + id % TEAM;
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n);
  const Field field = field_of_pass(pass, flip, key_bits);
  keys += keys_offset + get_group_id(1) * n + start;
  values += values_offset + get_group_id(1) * n + start;

  Key held[ITEMS];
  FOR_ROWS(row) held[row] = first + row * TEAM < length ? (keys + first)[row * TEAM] : last_key(flip);
  FOR_OWN_DIGITS(digit) {
    rank_to_place[digit] = places[count_index(digit)];
    CLKIT_UNROLL for (uint t = 0; t < TEAMS; ++t) room.words[t][digit] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint ranks[ITEMS];
  FOR_ROWS(row) ranks[row] = take_rank(&room.words[team][digit_of(held[row], field)], id % TEAM);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each word becomes the rank of the first key that it counted.
  uint sum = 0;
  FOR_OWN_DIGITS(digit) CLKIT_UNROLL for (uint t = 0; t < TEAMS; ++t) sum += room.words[t][digit];
  uint rank = clkit_group_prefix_sum(sum / ONE_KEY, scratch);
  FOR_OWN_DIGITS(digit) {
    rank_to_place[digit] -= rank;
    CLKIT_UNROLL for (uint t = 0; t < TEAMS; ++t) {
      const uint count = room.words[t][digit] / ONE_KEY;
      room.words[t][digit] = rank;
      rank += count;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(row) ranks[row] += room.words[team][digit_of(held[row], field)];
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(row) room.keys[ranks[row]] = held[row];
  barrier(CLK_LOCAL_MEM_FENCE);

  Value held_values[ITEMS];
  if (VALUE_BYTES) FOR_ROWS(row) held_values[row] = values[min(first + row * TEAM, length - 1)];
  Place targets[ITEMS];
  FOR_ROWS(row) {
    const Key key = room.keys[row * GROUP + id];
    targets[row] = rank_to_place[digit_of(key, field)] + row * GROUP + id;
    if (row * GROUP + id < length) (moved_keys + moved_keys_offset)[targets[row]] = key;
  }
  if (!VALUE_BYTES) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(row) room.values[ranks[row]] = held_values[row];
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(row) {
    if (row * GROUP + id < length)
      (moved_values + moved_values_offset)[targets[row]] = room.values[row * GROUP + id];
  }
}
