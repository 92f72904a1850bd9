// What all shapes of select have in common. The y of a launch is the line of the batch.
#pragma once

#define CLKIT_GROUP_SIZE GROUP
#include <clkit/cl/tiles.h>

#define ITEMS (BYTES / T_BYTES)
#define TILE (GROUP * ITEMS)

CLKIT_INLINE bool keeps(T x, ulong i) {
  (void)x, (void)i;
  return PREDICATE;
}

CLKIT_INLINE size_t tile_number(void) { return get_group_id(1) * get_num_groups(0) + get_group_id(0); }

/// Where this tile's elements go. `ends` holds the number that a line keeps up to the end of each tile.
CLKIT_INLINE ulong kept_before(global const ulong* ends) {
  return get_group_id(0) == 0 ? 0 : ends[tile_number() - 1];
}
