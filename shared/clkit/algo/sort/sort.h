// What all shapes of sort have in common. Keys and values are only ever handled as their bits.
#pragma once

#include <clkit/algo/reduce/pieces.h>

#if KEY_BYTES == 8
typedef ulong Key;
#define INFINITE_KEY 0x7ff0000000000000ul
#else
typedef uint Key;
#define INFINITE_KEY 0x7f800000u
#endif
#define SIGN_BIT ((Key)1 << (8 * KEY_BYTES - 1))

#if VALUE_BYTES == 8
typedef ulong Value;
#else
typedef uint Value;
#endif

typedef CLKIT_VALUE Place;  // an index into the output

#define DIGITS (1 << DIGIT_BITS)
#define ITEMS (BYTES / (KEY_BYTES + VALUE_BYTES))
#define PIECE (GROUP * ITEMS)

#define KEY_PARAMETERS global const Key *keys, ulong keys_offset, ulong n, ulong flip, uint key_bits
#define MOVE_PARAMETERS                                                                   \
  uint pass, global Key *moved_keys, ulong moved_keys_offset, global const Value *values, \
      ulong values_offset, global Value *moved_values, ulong moved_values_offset

/// An unsigned integer that ascends as the key does, but for the bits that the host says to flip.
CLKIT_INLINE Key ordinal(Key key) {
#if FLOATING
  // -infinity becomes 0, both zeros become the same, and every NaN becomes the largest.
  const Key magnitude = key & ~SIGN_BIT;
  if (magnitude > INFINITE_KEY) return ~(Key)0;
  return key & SIGN_BIT ? INFINITE_KEY - magnitude : INFINITE_KEY + magnitude;
#else
  return key;
#endif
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
