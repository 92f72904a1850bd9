// map on a CPU. A work-item takes a long run of jobs, so that its core streams through memory.
// Interface: 1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=0
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=1 TILE=64

#include <clkit/array/map.h>

#if !TURNED

CLKIT_INLINE void map_row(const Inputs* inputs, global Result* out, Place place, Place step, uint count,
                          bool streams) {
  const bool in_vectors = step.of[OUTPUT] == 1 && access_at(inputs, place, step) != STRIDED;
  const uint unaligned = -(size_t)(out + place.of[OUTPUT]) / sizeof(Result) % CLKIT_LANES;
  const uint head = !in_vectors ? count : streams ? min(unaligned, count) : 0;
  map_elements(inputs, out, place, step, head);
  place = advanced(place, step, head);

  for (count -= head; count >= CLKIT_LANES;
       count -= CLKIT_LANES, place = advanced(place, step, CLKIT_LANES)) {
    clkit_store_or_stream(results_at(inputs, place, step, CONTIGUOUS), out + place.of[OUTPUT], streams);
  }
  map_elements(inputs, out, place, step, count);
}

kernel CLKIT_GROUP(1, 1) void map_rows(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    const Place place = locate(&grid, job);
    map_row(&inputs, out, place, grid.column_step, columns_at(&grid, place), grid.streams);
  }
  clkit_finish_streaming();
}

#else

// The turned arrays' part of a square, on the stack, where the caches hold it.
#define TURNED_ROWS(k, name, Type, Bits, decode) \
  CLKIT_WIDEN(Bits) array##k[IS_TURNED(k) ? TILE : 1][(TILE - 1) / CLKIT_LANES + 1];
typedef struct {
  ARRAYS(TURNED_ROWS)
} Turned;

/// Whole vectors only. The hardware does not foresee short runs that lie far apart, so each of the two
/// phases asks for what the other will read.
CLKIT_INLINE void map_square(const Inputs* inputs, global Result* out, const Grid* grid, Place corner,
                             uint rows, uint vectors, Place next_corner) {
  Turned turned;
  for (uint vector = 0; vector < vectors; ++vector) {
    for (uint row = 0; row < rows; row += CLKIT_LANES) {
      Operands block[CLKIT_LANES];
      load_turned_block(block, inputs, grid, place_in_square(grid, corner, row, vector * CLKIT_LANES));
#define PUT(k, name, Type, Bits, decode) \
  if (IS_TURNED(k)) turned.array##k[row + i][vector] = block[i].array##k.all;
      CLKIT_FOR_LANES(i) {
        ARRAYS(PUT)
        prefetch_operands(~TURNED, inputs, place_in_square(grid, corner, vector * CLKIT_LANES + i, row));
      }
    }
  }

  const size_t starts = (size_t)(out + corner.of[OUTPUT]) | grid->row_step.of[OUTPUT] * sizeof(Result);
  const bool streams = sizeof(Results) == CLKIT_CACHE_LINE && grid->streams && starts % CLKIT_CACHE_LINE == 0;
  for (uint row = 0; row < rows; ++row) {
    for (uint vector = 0; vector < vectors; ++vector) {
      prefetch_operands(TURNED, inputs, place_in_square(grid, next_corner, vector * CLKIT_LANES, row));
      const Place place = place_in_square(grid, corner, row, vector * CLKIT_LANES);
      Operands operands;
#define TAKE(k, name, Type, Bits, decode) \
  if (IS_TURNED(k)) operands.array##k.all = turned.array##k[row][vector];
      ARRAYS(TAKE)
      load_operands(&operands, ~TURNED, inputs, place, grid->column_step, CONTIGUOUS);
      clkit_store_or_stream(results_of(&operands, inputs, place, grid->column_step), out + place.of[OUTPUT],
                            streams);
    }
  }
}

kernel CLKIT_GROUP(1, 1) void map_blocks(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    const Place corner = locate(&grid, job);
    const uint rows = rows_at(&grid, corner), columns = columns_at(&grid, corner);
    const uint whole_rows = has_blocks(&grid) ? rows & -CLKIT_LANES : 0,
               whole_columns = columns & -CLKIT_LANES;
    map_square(&inputs, out, &grid, corner, whole_rows, whole_columns / CLKIT_LANES, locate(&grid, job + 1));
    map_edge(&inputs, out, &grid, place_in_square(&grid, corner, 0, whole_columns), whole_rows,
             columns - whole_columns);
    map_edge(&inputs, out, &grid, place_in_square(&grid, corner, whole_rows, 0), rows - whole_rows, columns);
  }
  clkit_finish_streaming();
}

#endif
