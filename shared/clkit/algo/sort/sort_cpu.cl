// A group is one work-item, which deals a long tile out to one stream for each digit. That is more
// streams than a core prefetches by itself, so each store asks for a line further along its own.
// Interface: 2
// Example defines: KEY_BYTES=4 VALUE_BYTES=4 FLOATING=1 CLKIT_VALUE=uint GROUP=1 BYTES=65536 DIGIT_BITS=8

#include "sort.h"

#define KEYS_IN_LINE (CLKIT_CACHE_LINE / KEY_BYTES)
#define READ_AHEAD (64 * CLKIT_CACHE_LINE)
#define WRITE_AHEAD (2 * CLKIT_CACHE_LINE)

kernel CLKIT_GROUP(1, 1) void count_digits(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                           uint key_bits, uint pass, global Place* counts) {
  const size_t start = get_group_id(0) * TILE, length = clkit_tile_length(start, TILE, n);
  const Field field = field_of_pass(pass, flip, key_bits);
  keys += keys_offset + get_group_id(1) * n + start;

  uint counters[DIGITS] = {0};
  size_t i = 0;
  for (; i + KEYS_IN_LINE <= length; i += KEYS_IN_LINE) {
    clkit_prefetch(keys + i + READ_AHEAD / KEY_BYTES);
#pragma unroll
    for (size_t j = 0; j < KEYS_IN_LINE; ++j) ++counters[digit_of(keys[i + j], field)];
  }
  for (; i < length; ++i) ++counters[digit_of(keys[i], field)];
  for (uint digit = 0; digit < DIGITS; ++digit) counts[count_index(digit)] = counters[digit];
}

kernel CLKIT_GROUP(1, 1) void move_keys(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                        uint key_bits, uint pass, global Key* moved_keys,
                                        ulong moved_keys_offset, global const Value* values,
                                        ulong values_offset, global Value* moved_values,
                                        ulong moved_values_offset, global const Place* places) {
  const size_t start = get_group_id(0) * TILE, length = clkit_tile_length(start, TILE, n);
  const Field field = field_of_pass(pass, flip, key_bits);
  keys += keys_offset + get_group_id(1) * n + start;
  values += values_offset + get_group_id(1) * n + start;
  moved_keys += moved_keys_offset;
  moved_values += moved_values_offset;

  Place next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = places[count_index(digit)];
#pragma unroll 4
  for (size_t i = 0; i < length; ++i) {
    const Key key = keys[i];
    const Place place = next[digit_of(key, field)]++;
    moved_keys[place] = key;
    clkit_prefetch(moved_keys + place + WRITE_AHEAD / sizeof(Key));
    if (VALUE_BYTES) {
      moved_values[place] = values[i];
      clkit_prefetch(moved_values + place + WRITE_AHEAD / sizeof(Value));
    }
  }
}
