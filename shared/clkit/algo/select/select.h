// What all shapes of select have in common. The y of a launch is the line of the batch.
#pragma once

#define CLKIT_GROUP_SIZE GROUP
#include <clkit/array/sequence.h>
#include <clkit/cl/tiles.h>

#define T Result
#define ITEMS (BYTES / T_BYTES)
#define TILE (GROUP * ITEMS)

/// The line of this group.
typedef struct {
  const Inputs* inputs;
  const Grid* grid;
  ulong start;
} Line;

#define DECLARE_LINE(line)      \
  const Inputs inputs = INPUTS; \
  const Line line = {&inputs, &grid, get_group_id(1) * n}

CLKIT_INLINE T element_at(Line line, ulong i) { return element_of(line.inputs, line.grid, line.start + i); }

CLKIT_INLINE bool clkit_predicate(ARRAYS(ARRAY_VALUE) NUMBERS(NUMBER_VALUE) T clkit_x, ulong clkit_i) {
  {  // which lets these two hide operands of the same names
    __attribute__((unused)) const T x = clkit_x;
    __attribute__((unused)) const ulong i = clkit_i;
    return PREDICATE;
  }
}

CLKIT_INLINE bool keeps(Line line, T x, ulong i) {
  const Inputs* inputs = line.inputs;
  const Place place = place_of(line.grid, line.start + i);
  return clkit_predicate(ARRAYS(ELEMENT) NUMBERS(NUMBER) x, i);
}

CLKIT_INLINE size_t tile_number(void) { return get_group_id(1) * get_num_groups(0) + get_group_id(0); }

/// Where this tile's elements go. `ends` holds the number that a line keeps up to the end of each tile.
CLKIT_INLINE ulong kept_before(global const ulong* ends) {
  return get_group_id(0) == 0 ? 0 : ends[tile_number() - 1];
}
