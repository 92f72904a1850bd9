// The kernels' side of sequence.hpp. DENSE says that every array is in C order, without gaps.
#pragma once

#include <clkit/array/formula.h>

CLKIT_INLINE Place place_of(const Grid* grid, ulong number) {
  if (!DENSE) return locate(grid, number);
  Place place = grid->start;
  CLKIT_UNROLL for (uint slot = 0; slot < SLOTS; ++slot) place.of[slot] += number;
  return place;
}

CLKIT_INLINE Result element_of(const Inputs* inputs, const Grid* grid, ulong number) {
  return result_at(inputs, place_of(grid, number));
}
