// A pass of onesweep.h on NVIDIA's warps, whose groups may wait for each other.
// Interface: 2
// Example defines: CLKIT_NVIDIA_SM=90 KEY_BYTES=4 VALUE_BYTES=4 FLOATING=1 CLKIT_VALUE=uint GROUP=256 BYTES=128 DIGIT_BITS=8 WINDOW=4 COUNT_GROUP=512 COUNT_KIB=32

#include "onesweep.h"

#include <clkit/cl/collectives.h>
#include <clkit/cl/nvidia/lookback.h>

#if DIGIT_BITS != 8 || GROUP < DIGITS
#error "a digit is a byte, and each needs a work-item"
#endif

#define WARPS (GROUP / CLKIT_WARP)

/// The place of a tile's first key of one digit, from that digit's `states`. Reading WINDOW of them
/// at once keeps up with tiles that finish many times in the span of one read.
CLKIT_INLINE Place look_back(volatile global const Place* states, uint tile, uint pass) {
  Place before = 0;
  for (int nearest = tile - 1;;) {
    Place seen[WINDOW];
#pragma unroll
    for (int i = 0; i < WINDOW; ++i) seen[i] = states[(size_t)max(nearest - i, 0) * DIGITS];
#pragma unroll
    for (int i = 0; i < WINDOW; ++i) {
      const uint status = status_of(seen[i], pass);
      if (status == PENDING) break;
      before += seen[i] >> 2;
      if (status == PREFIX) return before;
      --nearest;
    }
  }
}

/// A warp holds rows of 32 neighbours. `remaining` counts from this lane's first to the end of the tile.
CLKIT_INLINE void load_rows(Key* held_keys, Value* held_values, global const Key* keys,
                            global const Value* values, int remaining, Key padding) {
#pragma unroll
  for (int row = 0; row < ITEMS; ++row)
    held_keys[row] = row * CLKIT_WARP < remaining ? keys[row * CLKIT_WARP] : padding;
#pragma unroll
  for (int row = 0; row < ITEMS; ++row)
    held_values[row] = VALUE_BYTES > 0 && row * CLKIT_WARP < remaining ? values[row * CLKIT_WARP] : 0;
}

/// Takes a rank from the warp's counter of each lane's digit. Lanes with the same digit keep their order.
CLKIT_INLINE uint take_rank(local uint* counters, uint digit) {
  const uint peers = clkit_match_byte(digit);
  const uint rank = counters[digit] + popcount(peers & clkit_lanes_before());
  clkit_warp_barrier();
  if (peers >> clkit_lane() == 1) counters[digit] = rank + 1;
  clkit_warp_barrier();
  return rank;
}

kernel CLKIT_GROUP(GROUP, 1) void move_keys(global const Key* keys, ulong keys_offset, ulong n, ulong flip,
                                            uint key_bits, uint pass, global Key* moved_keys,
                                            ulong moved_keys_offset, global const Value* values,
                                            ulong values_offset, global Value* moved_values,
                                            ulong moved_values_offset, global Ledger* ledger) {
  local Key staged_keys[TILE];
  local Value staged_values[VALUE_BYTES ? TILE : 1];
  local uint counters[WARPS][DIGITS], ticket;
  local Place rank_to_place[DIGITS];
  CLKIT_GROUP_SCRATCH(scratch);
  const uint id = get_local_id(0);
  for (uint i = clkit_lane(); i < DIGITS; i += CLKIT_WARP) counters[clkit_warp()][i] = 0;
  const uint tile = clkit_take_tile(ledger->tickets + pass, &ticket);

  const ulong start = (ulong)tile * TILE;
  const int length = clkit_tile_length(start, TILE, n),
            first = clkit_warp() * CLKIT_WARP * ITEMS + clkit_lane();
  keys += keys_offset + start + first;
  values += values_offset + start + first;
  Key held_keys[ITEMS];
  Value held_values[ITEMS];
  if (length == TILE) {
    load_rows(held_keys, held_values, keys, values, TILE, 0);
  } else {
    load_rows(held_keys, held_values, keys, values, length - first, last_key(flip));
  }

  // Count first, so that later tiles need not wait while this one ranks.
  const Field field = field_of_pass(pass, flip, key_bits);
#pragma unroll
  for (int row = 0; row < ITEMS; ++row) atomic_inc(&counters[clkit_warp()][digit_of(held_keys[row], field)]);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Work-item d looks after digit d.
  const bool has_digit = id < DIGITS;
  volatile global Place* states = ledger->states + id;
  uint count = 0;
  Place before = 0;
  if (has_digit) {
#pragma unroll
    for (int warp = 0; warp < WARPS; ++warp) count += counters[warp][id];
    if (tile > 0) states[(size_t)tile * DIGITS] = state_of(count, TOTAL, pass);
  }
  if (tile == 0) {
    before = clkit_group_prefix_sum(has_digit ? ledger->totals[pass][id] : 0, scratch);
    if (has_digit) states[0] = state_of(before + count, PREFIX, pass);
  }
  const uint first_rank = clkit_group_prefix_sum(count, scratch);
  if (has_digit) {
    uint rank = first_rank;
#pragma unroll
    for (int warp = 0; warp < WARPS; ++warp) {
      const uint in_warp = counters[warp][id];
      counters[warp][id] = rank;
      rank += in_warp;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Computing the digits again is cheaper than the registers that would keep them, so the
  // compiler must not see that these are the same keys.
  const Key unknown_zero = key_bits / 128;
#pragma unroll
  for (int row = 0; row < ITEMS; ++row) held_keys[row] ^= unknown_zero;
  if (any_order_will_do(pass, key_bits, length)) {
#pragma unroll
    for (int row = 0; row < ITEMS; ++row) {
      staged_keys[atomic_inc(&counters[clkit_warp()][digit_of(held_keys[row], field)])] = held_keys[row];
    }
  } else {
#pragma unroll
    for (int row = 0; row < ITEMS; ++row) {
      const uint rank = take_rank(counters[clkit_warp()], digit_of(held_keys[row], field));
      staged_keys[rank] = held_keys[row];
      if (VALUE_BYTES) staged_values[rank] = held_values[row];
    }
  }

  if (has_digit) {
    if (tile > 0) {
      before = look_back(states, tile, pass);
      states[(size_t)tile * DIGITS] = state_of(before + count, PREFIX, pass);
    }
    rank_to_place[id] = before - first_rank;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  moved_keys += moved_keys_offset;
  moved_values += moved_values_offset;
#pragma unroll
  for (int row = 0; row < ITEMS; ++row) {
    const int rank = row * GROUP + id;
    const Key key = staged_keys[rank];
    const Place place = rank_to_place[digit_of(key, field)] + rank;
    if (rank < length) {
      moved_keys[place] = key;
      if (VALUE_BYTES) moved_values[place] = staged_values[rank];
    }
  }
}
