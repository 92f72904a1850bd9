// What the kernels of map share. TURNED has a bit for each array that runs down the output's columns.
#pragma once

#include <clkit/array/formula.h>

#define IS_TURNED(k) (TURNED >> k & 1)

CLKIT_INLINE Place place_in_square(const Grid* grid, Place corner, uint row, uint column) {
  return advanced(advanced(corner, grid->row_step, row), grid->column_step, column);
}

/// One at a time.
CLKIT_INLINE void map_elements(const Inputs* inputs, global Result* out, Place place, Place step,
                               uint count) {
#pragma unroll 1
  for (; count > 0; --count, place = advanced(place, step, 1))
    out[place.of[OUTPUT]] = result_at(inputs, place);
}

/// Whether vectors can be used: the output, and the arrays that are not turned, run along the rows or repeat.
CLKIT_INLINE bool has_blocks(const Grid* grid) {
#define RUNS_ALONG(k, name, Type, Bits, decode) (IS_TURNED(k) || grid->column_step.of[FIRST_ARRAY + k] <= 1)&&
  return ARRAYS(RUNS_ALONG) grid->column_step.of[OUTPUT] == 1;
}

/// The turned arrays' rows in a square of CLKIT_LANES: loaded as columns, and transposed in registers.
CLKIT_INLINE void load_turned_block(Operands* rows, const Inputs* inputs, const Grid* grid, Place place) {
#define TURN(k, name, Type, Bits, decode)                                                             \
  if (IS_TURNED(k)) {                                                                                 \
    CLKIT_WIDEN(Bits) block[CLKIT_LANES];                                                             \
    CLKIT_FOR_LANES(i) block[i] = clkit_load(ADDRESS(k) + i * grid->column_step.of[FIRST_ARRAY + k]); \
    clkit_transpose_lanes(block);                                                                     \
    CLKIT_FOR_LANES(i) rows[i].array##k.all = block[i];                                               \
  }
  ARRAYS(TURN)
}
