// Onesweep (Adinets and Merrill, 2022): one read counts the digits of all passes, and then each pass
// reads and writes every key once. A tile learns where its keys go by a look-back for each digit.
#pragma once

#include "sort.h"

#define PASSES ((8 * KEY_BYTES - 1) / DIGIT_BITS + 1)

/// The scratch memory of one sort, all 0 at its start.
typedef struct {
  Place totals[PASSES][DIGITS];
  Place tickets[DIGITS];  // one for each pass; the rest keeps the states aligned
  Place states[1];        // DIGITS for each tile
} Ledger;

// With 32 copies of each counter, every lane has a bank of local memory to itself.
#define COPIES (COUNT_KIB * 1024 / (PASSES * DIGITS * 4))
#define COUNT_ITEMS (64 / KEY_BYTES)

CLKIT_INLINE void count_key(Key key, ulong flip, uint key_bits, local uint* copy) {
  const Key digits = (ordinal(key) ^ (Key)flip) & ~(Key)0 >> (8 * KEY_BYTES - key_bits);
#pragma unroll
  for (uint pass = 0; pass < PASSES; ++pass)
    atomic_inc(copy + (pass * DIGITS + (uint)(digits >> DIGIT_BITS * pass) % DIGITS) * COPIES);
}

kernel CLKIT_GROUP(COUNT_GROUP, 1) void count_all_digits(global const Key* keys, ulong keys_offset, ulong n,
                                                         ulong flip, uint key_bits, global Ledger* ledger) {
  local uint counters[PASSES * DIGITS * COPIES];
  const uint id = get_local_id(0);
  for (uint i = id; i < PASSES * DIGITS * COPIES; i += COUNT_GROUP) counters[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  keys += keys_offset;
  ulong i = (ulong)get_group_id(0) * COUNT_GROUP * COUNT_ITEMS + id;
  for (; i + (COUNT_ITEMS - 1) * COUNT_GROUP < n; i += get_global_size(0) * COUNT_ITEMS) {
    Key batch[COUNT_ITEMS];
#pragma unroll
    for (uint item = 0; item < COUNT_ITEMS; ++item) batch[item] = keys[i + item * COUNT_GROUP];
#pragma unroll
    for (uint item = 0; item < COUNT_ITEMS; ++item)
      count_key(batch[item], flip, key_bits, counters + id % COPIES);
  }
  for (; i < n; i += COUNT_GROUP) count_key(keys[i], flip, key_bits, counters + id % COPIES);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint counter = id; counter < PASSES * DIGITS; counter += COUNT_GROUP) {
    Place sum = 0;
    for (uint copy = 0; copy < COPIES; ++copy) sum += counters[counter * COPIES + (id + copy) % COPIES];
    if (sum) atom_add(&ledger->totals[counter / DIGITS][counter % DIGITS], sum);
  }
}

enum { PENDING, TOTAL, PREFIX };

// A state is a count above two bits of status. The status counts on by two in each pass, so that a
// prefix left by the pass before reads as pending, and the states need no clearing in between.
CLKIT_INLINE Place state_of(Place count, uint status, uint pass) {
  return count << 2 | (status + 2 * pass) % 4;
}
CLKIT_INLINE uint status_of(Place state, uint pass) { return (state - 2 * pass) % 4; }
