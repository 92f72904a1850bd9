// A group is one work-item, which deals a long tile out to one stream for each digit. That is more
// streams than a core prefetches by itself, so each store asks for a line further along its own.
//
// Keys of 64 bits take passes only for the upper part of their range. That leaves few keys out of order, in
// short runs, and finish_runs sorts those.
// Interface: 3
// Example defines: KEY_BYTES=8 VALUE_BYTES=8 FLOATING=0 CLKIT_VALUE=uint GROUP=1 BYTES=65536 DIGIT_BITS=8
// Example defines: KEY_BYTES=4 VALUE_BYTES=4 FLOATING=1 CLKIT_VALUE=uint GROUP=1 BYTES=65536 DIGIT_BITS=8

#include "sort.h"

#define KEYS_IN_LINE (CLKIT_CACHE_LINE / KEY_BYTES)
#define READ_AHEAD (64 * CLKIT_CACHE_LINE)
#define WRITE_AHEAD (2 * CLKIT_CACHE_LINE)

#define LONGEST_INSERTION 48

// Four at a time. Unrolled any further, a run of equal digits takes twice as long.
#define BATCH 64
#define FOR_BATCH(j) \
  for (size_t four = 0; four < BATCH; four += 4) CLKIT_UNROLL for (size_t j = four; j != four + 4; ++j)

/// A key's rank is its distance from the least of its line. The passes sort by its bits from `low` up.
typedef struct {
  Key flip, least;
  uint key_bits, low;
} Ranking;

CLKIT_INLINE Key rank_of(Key key, Ranking by) { return sorted_bits(key, by.flip, by.key_bits) - by.least; }

/// `ranges` has the least and the greatest of each tile, or is null for keys of 32 bits.
CLKIT_INLINE Ranking ranking_of_line(global const Key* ranges, size_t tiles, ulong flip, uint key_bits,
                                     uint passes) {
  if (KEY_BYTES == 4) return (Ranking){flip, 0, key_bits, 0};
  Key least = ~(Key)0, greatest = 0;
  ranges += 2 * get_group_id(1) * tiles;
  for (size_t i = 0; i < tiles; ++i)
    least = min(least, ranges[2 * i]), greatest = max(greatest, ranges[2 * i + 1]);
  return (Ranking){flip, least, key_bits, sub_sat(64 - (uint)clz(greatest - least), passes * DIGIT_BITS)};
}

CLKIT_INLINE uint digit_in_pass(Key key, Ranking by, uint pass) {
  if (KEY_BYTES == 4) return digit_of(key, field_of_pass(pass, by.flip, by.key_bits));
  return rank_of(key, by) >> (by.low + pass * DIGIT_BITS) & (DIGITS - 1);
}

/// Of a batch. In a loop of their own they are worked out in vectors, which matters most for floats.
CLKIT_INLINE void find_digits(global const Key* keys, Ranking by, uint pass, ushort* digits) {
  for (size_t i = 0; i < BATCH; ++i) digits[i] = digit_in_pass(keys[i], by, pass);
}

kernel CLKIT_GROUP(1, 1) void find_ranges(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                          uint key_bits, global Key* ranges) {
  const size_t start = get_group_id(0) * TILE, length = clkit_tile_length(start, TILE, n);
  keys += keys_offset + get_group_id(1) * n + start;
  Key least = ~(Key)0, greatest = 0;
  for (size_t i = 0; i < length; ++i) {
    const Key bits = sorted_bits(keys[i], flip, key_bits);
    least = bits < least ? bits : least, greatest = bits > greatest ? bits : greatest;
  }
  ranges += 2 * (get_group_id(1) * get_num_groups(0) + get_group_id(0));
  ranges[0] = least, ranges[1] = greatest;
}

kernel CLKIT_GROUP(1, 1) void count_digits(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                           uint key_bits, uint pass, global Place* counts,
                                           global const Key* ranges, uint passes) {
  const size_t start = get_group_id(0) * TILE, length = clkit_tile_length(start, TILE, n);
  const Ranking by = ranking_of_line(ranges, get_num_groups(0), flip, key_bits, passes);
  keys += keys_offset + get_group_id(1) * n + start;

  uint counters[DIGITS] = {0};
  size_t i = 0;
  for (ushort digits[BATCH]; i + BATCH <= length; i += BATCH) {
    for (size_t j = 0; j < BATCH; j += KEYS_IN_LINE) clkit_prefetch(keys + i + j + READ_AHEAD / KEY_BYTES);
    find_digits(keys + i, by, pass, digits);
    FOR_BATCH(j) counters[digits[j]] += 1;
  }
  for (; i < length; ++i) ++counters[digit_in_pass(keys[i], by, pass)];
  for (uint digit = 0; digit < DIGITS; ++digit) counts[count_index(digit)] = counters[digit];
}

typedef struct {
  global Key* keys;
  global Value* values;
} Pairs;

CLKIT_INLINE void move_pair(Pairs from, size_t i, Pairs to, size_t place) {
  to.keys[place] = from.keys[i];
  if (VALUE_BYTES) to.values[place] = from.values[i];
}

CLKIT_INLINE void deal_pair(Pairs from, size_t i, Pairs to, Place place) {
  move_pair(from, i, to, place);
  clkit_prefetch_to_write(to.keys + place + WRITE_AHEAD / sizeof(Key));
  if (VALUE_BYTES) clkit_prefetch_to_write(to.values + place + WRITE_AHEAD / sizeof(Value));
}

kernel CLKIT_GROUP(1, 1) void move_keys(global Key* keys, ulong keys_offset, ulong n, ulong flip,
                                        uint key_bits, uint pass, global Key* moved_keys,
                                        ulong moved_keys_offset, global Value* values, ulong values_offset,
                                        global Value* moved_values, ulong moved_values_offset,
                                        global const Place* places, global const Key* ranges, uint passes) {
  const size_t start = get_group_id(0) * TILE, length = clkit_tile_length(start, TILE, n);
  const Ranking by = ranking_of_line(ranges, get_num_groups(0), flip, key_bits, passes);
  const size_t first = get_group_id(1) * n + start;
  const Pairs from = {keys + keys_offset + first, values + values_offset + first};
  const Pairs to = {moved_keys + moved_keys_offset, moved_values + moved_values_offset};

  Place next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = places[count_index(digit)];
  size_t i = 0;
  for (ushort digits[BATCH]; i + BATCH <= length; i += BATCH) {
    find_digits(from.keys + i, by, pass, digits);
    FOR_BATCH(j) deal_pair(from, i + j, to, next[digits[j]]++);
  }
  for (; i < length; ++i) deal_pair(from, i, to, next[digit_in_pass(from.keys[i], by, pass)]++);
}

CLKIT_INLINE void sort_by_insertion(Pairs own, Pairs spare, size_t first, size_t end, Ranking by) {
  for (size_t i = first + 1; i < end; ++i) {
    const Key rank = rank_of(own.keys[i], by);
    move_pair(own, i, spare, first);
    size_t place = i;
    for (; place > first && rank_of(own.keys[place - 1], by) > rank; --place)
      move_pair(own, place - 1, own, place);
    move_pair(spare, first, own, place);
  }
}

/// A radix sort of the low bits, to the spare memory and back.
CLKIT_INLINE void sort_by_bytes(Pairs own, Pairs spare, size_t first, size_t end, Ranking by) {
  for (uint shift = 0; shift < (by.low + 15) / 16 * 16; shift += 8) {
    const Pairs from = shift % 16 ? spare : own, to = shift % 16 ? own : spare;
    Place next[256] = {0}, place = first;
    for (size_t i = first; i < end; ++i) ++next[(uchar)(rank_of(from.keys[i], by) >> shift)];
    for (uint byte = 0; byte < 256; ++byte) place += next[byte], next[byte] = place - next[byte];
    for (size_t i = first; i < end; ++i)
      move_pair(from, i, to, next[(uchar)(rank_of(from.keys[i], by) >> shift)]++);
  }
}

/// A group takes some digits of the last pass, whose `places` say where their keys start.
kernel CLKIT_GROUP(1, 1) void finish_runs(global Key* keys, ulong keys_offset, ulong n, ulong flip,
                                          uint key_bits, global Value* values, ulong values_offset,
                                          global Key* spare_keys, ulong spare_keys_offset,
                                          global Value* spare_values, ulong spare_values_offset,
                                          global const Place* places, ulong tiles, global const Key* ranges,
                                          uint passes) {
  const Ranking by = ranking_of_line(ranges, tiles, flip, key_bits, passes);
  const Pairs own = {keys + keys_offset, values + values_offset},
              spare = {spare_keys + spare_keys_offset, spare_values + spare_values_offset};
  const size_t line = get_group_id(1), group = get_group_id(0), groups = get_num_groups(0);
  places += line * DIGITS * tiles;
  const size_t last = group + 1 < groups ? places[(group + 1) * DIGITS / groups * tiles] : (line + 1) * n;

  for (size_t first = places[group * DIGITS / groups * tiles], end; first < last && by.low > 0; first = end) {
    Key rank = rank_of(own.keys[first], by);
    bool ascends = true;
    for (end = first + 1; end < last; ++end) {
      const Key next = rank_of(own.keys[end], by);
      if ((next ^ rank) >> by.low != 0) break;
      ascends &= next >= rank, rank = next;
    }
    if (ascends) continue;
    if (end - first <= LONGEST_INSERTION) {
      sort_by_insertion(own, spare, first, end, by);
    } else {
      sort_by_bytes(own, spare, first, end, by);
    }
  }
}
