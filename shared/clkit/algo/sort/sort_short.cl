// Each row of a group sorts one short line, in its registers and local memory.
// Interface: 1
// Example defines: KEY_BYTES=4 VALUE_BYTES=8 FLOATING=1 SHORT_ITEMS=8 SHORT_GROUP=256

#define CLKIT_ITEMS SHORT_ITEMS
#include "sort.h"

kernel void sort_lines(global Key* keys, ulong keys_offset, uint n, ulong flip, uint key_bits,
                       global Value* values, ulong values_offset, ulong lines) {
  local union {
    Key keys[SHORT_GROUP * SHORT_ITEMS];
    Value values[VALUE_BYTES ? SHORT_GROUP * SHORT_ITEMS : 1];
  } staged;
  const ulong line = get_group_id(0) * get_local_size(1) + get_local_id(1);
  const uint length = line < lines ? n : 0, own = get_local_id(1) * clkit_tile_size();
  keys += keys_offset + line * n;
  values += values_offset + line * n;

  Key held_keys[CLKIT_ITEMS], ordinals[CLKIT_ITEMS];
  uint ranks[CLKIT_ITEMS];
  clkit_load_tile(held_keys, keys, length, 0);
  CLKIT_FOR_ITEMS(i) ordinals[i] = (ordinal(held_keys[i]) ^ (Key)flip) << (8 * KEY_BYTES - key_bits);
  clkit_rank_tile(ordinals, ranks, length, staged.keys + own);
  clkit_permute_tile(held_keys, ranks, staged.keys + own);
  clkit_store_tile(held_keys, keys, length);

#if VALUE_BYTES
  Value held_values[CLKIT_ITEMS];
  clkit_load_tile(held_values, values, length, 0);
  clkit_permute_tile(held_values, ranks, staged.values + own);
  clkit_store_tile(held_values, values, length);
#endif
}
