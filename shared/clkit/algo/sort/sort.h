// What all shapes of sort have in common. Keys and values are only ever handled as their bits.
#pragma once

#include <clkit/array/ordinal.h>
#include <clkit/cl/tiles.h>

#if KEY_BYTES == 8
#define Key ulong
#else
#define Key uint
#endif

#if VALUE_BYTES == 8
#define Value ulong
#else
#define Value uint
#endif

#define Place CLKIT_VALUE  // an index into the output

/// An unsigned integer that ascends as the key does, but for the bits that the host says to flip.
CLKIT_INLINE Key ordinal(Key key) { return FLOATING ? clkit_ordinal_of_float(key) : key; }

/// Those of its bits that count, flipped, at the top.
CLKIT_INLINE Key sorted_bits(Key key, ulong flip, uint key_bits) {
  return (ordinal(key) ^ (Key)flip) << (8 * KEY_BYTES - key_bits);
}

#ifdef DIGIT_BITS  // the radix sorts

#define CLKIT_GROUP_SIZE GROUP
#define DIGITS (1 << DIGIT_BITS)
#define ITEMS (BYTES / (KEY_BYTES + VALUE_BYTES))
#define TILE (GROUP * ITEMS)

/// Where a tile's count of a digit is. In this order a scan makes places of the counts. The y of a launch
/// is the line of the batch.
CLKIT_INLINE size_t count_index(uint digit) {
  return (get_group_id(1) * DIGITS + digit) * get_num_groups(0) + get_group_id(0);
}

/// The bits that one pass sorts by.
typedef struct {
  uint shift, flip, mask;
} Field;

CLKIT_INLINE Field field_of_pass(uint pass, ulong flip, uint key_bits) {
  const uint shift = pass * DIGIT_BITS;
  const Field field = {shift, flip >> shift, (1u << min(key_bits - shift, (uint)DIGIT_BITS)) - 1};
  return field;
}

CLKIT_INLINE uint digit_of(Key key, Field field) {
  return ((uint)(ordinal(key) >> field.shift) ^ field.flip) & field.mask;
}

/// If equal keys are alike, no earlier pass has made an order to keep, and the tile has no padding.
CLKIT_INLINE bool any_order_will_do(uint pass, uint key_bits, uint length) {
  return VALUE_BYTES + FLOATING == 0 && pass == 0 && key_bits == 8 * KEY_BYTES && length == TILE;
}

/// A key that sorts after all others, to fill up the last tile.
CLKIT_INLINE Key last_key(ulong flip) {
  const Key minus_infinity = ~(Key)0 << (KEY_BYTES == 8 ? 52 : 23);
  return FLOATING && flip ? minus_infinity : ~(Key)flip;
}

#endif
