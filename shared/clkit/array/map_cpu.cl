// map on a CPU. A work-item takes a long run of jobs, so that its core streams through memory.
// Interface: 1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=0
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=1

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
    const Results results = results_at(inputs, place, step, CONTIGUOUS);
    if (streams) {
      CLKIT_STORE_STREAMING((global Results*)(out + place.of[OUTPUT]), results);
    } else {
      clkit_store(results, out + place.of[OUTPUT]);
    }
  }
  map_elements(inputs, out, place, step, count);
}

kernel CLKIT_GROUP(1, 1) void map_rows(INPUT_PARAMETERS global Result* out, Grid grid) {
  const Inputs inputs = INPUTS;
  const uint first = get_global_id(0) * grid.jobs_each;
  for (uint job = first; job < min(first + grid.jobs_each, grid.jobs); ++job) {
    const Place place = locate(&grid, job);
    map_row(&inputs, out, place, grid.column_step, columns_at(&grid, place), grid.streams);
  }
  clkit_finish_streaming();
}

#else

/// The hardware does not foresee so many short runs by itself.
CLKIT_INLINE void prefetch_blocks(const Inputs* inputs, global Result* out, const Grid* grid, Place corner,
                                  bool streams) {
  CLKIT_FOR_LANES(i) {
    prefetch_operands(TURNED, inputs, place_in_square(grid, corner, 3 * CLKIT_LANES, i));
    const Place along = place_in_square(grid, corner, i, 2 * CLKIT_LANES - 1);
    prefetch_operands(~TURNED, inputs, along);
    if (!streams) clkit_prefetch(out + along.of[OUTPUT]);
  }
}

CLKIT_INLINE void map_square(const Inputs* inputs, global Result* out, const Grid* grid, Place corner) {
  const uint rows = rows_at(grid, corner), columns = columns_at(grid, corner);
  const uint block_rows = has_blocks(grid) ? rows / CLKIT_LANES * CLKIT_LANES : 0;
  const uint block_columns = columns / CLKIT_LANES * CLKIT_LANES;
  const size_t starts = (size_t)(out + corner.of[OUTPUT]) | grid->row_step.of[OUTPUT] * sizeof(Result);
  const bool streams = sizeof(Results) == CLKIT_CACHE_LINE && grid->streams && starts % CLKIT_CACHE_LINE == 0;

  for (uint column = 0; column < block_columns; column += CLKIT_LANES) {
    for (uint row = 0; row < block_rows; row += CLKIT_LANES) {
      const Place place = place_in_square(grid, corner, row, column);
      prefetch_blocks(inputs, out, grid, place, streams);
      map_block(inputs, out, grid, place, streams);
    }
  }
  map_edge(inputs, out, grid, place_in_square(grid, corner, 0, block_columns), block_rows,
           columns - block_columns);
  map_edge(inputs, out, grid, place_in_square(grid, corner, block_rows, 0), rows - block_rows, columns);
}

kernel CLKIT_GROUP(1, 1) void map_blocks(INPUT_PARAMETERS global Result* out, Grid grid) {
  const Inputs inputs = INPUTS;
  const uint first = get_global_id(0) * grid.jobs_each;
  for (uint job = first; job < min(first + grid.jobs_each, grid.jobs); ++job)
    map_square(&inputs, out, &grid, locate(&grid, job));
  clkit_finish_streaming();
}

#endif
