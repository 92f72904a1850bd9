// A pass of a radix sort that needs no sub-groups, and in which no group relies on another's progress. It
// orders a tile in local memory, so that the keys of a digit leave together. Their places come from a scan of
// every tile's counts, or for one line and a row that has a PATIENCE, as in onesweep.h.
// Interface: 3
// Example defines: KEY_BYTES=4 VALUE_BYTES=8 FLOATING=1 CLKIT_VALUE=uint GROUP=256 BYTES=96 DIGIT_BITS=8
// Example defines: KEY_BYTES=8 VALUE_BYTES=0 FLOATING=0 CLKIT_VALUE=uint GROUP=256 BYTES=96 DIGIT_BITS=8 WINDOW=4 PATIENCE=1000 COUNT_GROUP=256 COUNT_KIB=32

#include "sort.h"

#include <clkit/cl/collectives.h>

// A team holds rows of neighbouring keys, and has a word for each digit. Its upper half is the rank of the
// team's next key of that digit. Its lower half has a bit for each work-item that has the digit in this row.
#define TEAM (GROUP < 16 ? GROUP : 16)
#define TEAMS (GROUP / TEAM)
#define ONE_KEY 0x10000u
#define DIGITS_EACH ((DIGITS - 1) / GROUP + 1)

#if TILE > 65535 || GROUP % TEAM != 0
#error "a tile's counts must fit in 16 bits, and a group must be whole teams"
#endif

#define FOR_ROWS(row) CLKIT_UNROLL for (uint row = 0; row < ITEMS; ++row)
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

#ifdef PATIENCE

#include "onesweep.h"

#define LOOKS_BACK (get_num_groups(1) == 1)

CLKIT_INLINE void publish(global Ledger* ledger, uint pass, uint digit, Place count, uint status) {
  atom_xchg(ledger->states + get_group_id(0) * DIGITS + digit, state_of(count, status, pass));
}

/// The keys that go before this tile's first of one digit. If a tile is too late, this counts its keys
/// itself.
CLKIT_INLINE Place look_back(global Ledger* ledger, uint pass, uint digit, global const Key* keys,
                             Field field) {
  Place before = 0;
  for (int nearest = get_group_id(0) - 1, look = 1; nearest >= 0; ++look) {
    if (look == PATIENCE) {
#pragma unroll 1
      for (uint i = 0; i < TILE; ++i) before += digit_of(keys[(size_t)nearest * TILE + i], field) == digit;
      --nearest, look = 0;
      continue;
    }
    Place seen[WINDOW];
    CLKIT_UNROLL for (int i = 0; i < WINDOW; ++i) {
      // A plain read is quicker, but a cache may go on serving it an old word.
      volatile global Place* at = ledger->states + (size_t)max(nearest - i, 0) * DIGITS + digit;
      seen[i] = look % 16 ? *at : atom_add(at, 0);
    }
    CLKIT_UNROLL for (int i = 0; i < WINDOW; ++i) {
      const uint status = status_of(seen[i], pass);
      if (status == PENDING || nearest < 0) break;
      before += seen[i] >> 2;
      if (status == PREFIX) return before;
      --nearest, look = 0;
    }
  }
#pragma unroll 8
  for (uint lower = 0; lower < digit; ++lower) before += ledger->totals[pass][lower];
  return before;
}

#else

#define LOOKS_BACK false
#define publish(...) (void)0
#define look_back(...) 0

#endif

/// The key's place in the ordered tile.
CLKIT_INLINE uint take_rank(local uint* word, uint lane) {
  atomic_add(word, ONE_KEY | 1u << lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint seen = *word, from_here = seen % ONE_KEY >> lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (from_here == 1) atomic_sub(word, seen % ONE_KEY);
  return seen / ONE_KEY - popcount(from_here);
}

typedef union {
  Key keys[TILE];
  Value values[VALUE_BYTES ? TILE : 1];
} Room;

// Registers are too few to keep each key's place for its value.
typedef union {
  uint words[TEAMS][DIGITS];
  ushort digits[VALUE_BYTES ? TILE : 1];
} Notes;

kernel CLKIT_GROUP(GROUP, 1) void move_keys(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                            uint key_bits, uint pass, global Key* moved_keys,
                                            ulong moved_keys_offset, global const Value* values,
                                            ulong values_offset, global Value* moved_values,
                                            ulong moved_values_offset, global void* places) {
  local Room room;
  local Notes notes;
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
  CLKIT_UNROLL for (uint i = 0; i < DIGITS; i += TEAM) notes.words[team][(i + id % TEAM) % DIGITS] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Count first, so that later tiles need not wait while this one ranks.
  FOR_ROWS(row) atomic_inc(&notes.words[team][digit_of(held[row], field)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint counts[DIGITS_EACH], sum = 0;
  FOR_OWN_DIGITS(digit) {
    uint count = 0;
    CLKIT_UNROLL for (uint t = 0; t < TEAMS; ++t) count += notes.words[t][digit];
    if (LOOKS_BACK) publish(places, pass, digit, count, TOTAL);
    sum += counts[digit % DIGITS_EACH] = count;
  }
  uint next_rank = clkit_group_prefix_sum(sum, scratch);
  FOR_OWN_DIGITS(digit) {
    rank_to_place[digit] = -(Place)next_rank;
    CLKIT_UNROLL for (uint t = 0; t < TEAMS; ++t) {
      const uint count = notes.words[t][digit];
      notes.words[t][digit] = next_rank * ONE_KEY;
      next_rank += count;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Computing the digits again is cheaper than the registers that would keep them.
  const Key unknown_zero = key_bits / 128;
  FOR_ROWS(row) held[row] ^= unknown_zero;
  uint ranks[ITEMS];
  if (any_order_will_do(pass, key_bits, length)) {
    FOR_ROWS(row)
    room.keys[atomic_add(&notes.words[team][digit_of(held[row], field)], ONE_KEY) / ONE_KEY] = held[row];
  } else {
    FOR_ROWS(row)
    room.keys[ranks[row] = take_rank(&notes.words[team][digit_of(held[row], field)], id % TEAM)] = held[row];
  }
  FOR_OWN_DIGITS(digit) {
    const Place place = LOOKS_BACK ? look_back(places, pass, digit, keys - start, field)
                                   : ((global const Place*)places)[count_index(digit)];
    if (LOOKS_BACK) publish(places, pass, digit, place + counts[digit % DIGITS_EACH], PREFIX);
    rank_to_place[digit] += place;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  moved_keys += moved_keys_offset;
  FOR_ROWS(row) {
    const uint rank = row * GROUP + id;
    const Key key = room.keys[rank];
    const uint digit = digit_of(key, field);
    const Place place = rank_to_place[digit] + rank;
    if (rank < length) moved_keys[place] = key;
    if (VALUE_BYTES) notes.digits[rank] = digit;
  }
  if (!VALUE_BYTES) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_ROWS(row) room.values[ranks[row]] = (values + first)[min((int)row * TEAM, (int)(length - 1 - first))];
  barrier(CLK_LOCAL_MEM_FENCE);
  moved_values += moved_values_offset;
  FOR_ROWS(row) {
    const uint rank = row * GROUP + id;
    const Place place = rank_to_place[notes.digits[rank]] + rank;
    const Value value = room.values[rank];
    if (rank < length) moved_values[place] = value;
  }
}
