// map on a CPU. A work-item takes a long run of jobs, so that its core streams through memory.
// Interface: 1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=0 ROWS_AHEAD=8 INLINE_MATH=1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=1 TILE=64

#include <clkit/array/map.h>

#if !TURNED

/// Goes from one job to the next, which for short rows is much quicker than to locate each. `left` counts
/// down the steps along each axis.
CLKIT_INLINE Place walk_on(Place place, uint* left, const Grid* grid) {
  CLKIT_UNROLL for (uint number = 0; number < MOST_AXES; ++number) {
    const Axis* axis = grid->axes + number;
    if (--left[number] > 0) return advanced(place, axis->step, 1);
    place = advanced(place, axis->step, 1 - (Offset)axis->length);
    left[number] = axis->length;
  }
  return place;
}

/// The last vector ends with the row, and so may overlap the one before. That one is stored after it has
/// been computed, since the output may be an input.
CLKIT_INLINE void map_vectors(const Inputs* inputs, global Result* out, Place start, Place step, uint count,
                              bool streams) {
  Results held;
  for (uint done = 0; done < count; done += CLKIT_LANES) {
    const Results next =
        results_at(inputs, advanced(start, step, min(done, count - CLKIT_LANES)), step, CONTIGUOUS);
    if (done > 0) clkit_store_or_stream(held, out + start.of[OUTPUT] + done - CLKIT_LANES, streams);
    held = next;
  }
  clkit_store_or_stream(held, out + start.of[OUTPUT] + count - CLKIT_LANES,
                        streams && count % CLKIT_LANES == 0);
}

#if ROWS_AHEAD
/// The hardware does not foresee short rows that lie apart. So the walk runs ahead of the work, and asks for
/// their cache lines.
CLKIT_INLINE void map_scattered_rows(const Inputs* inputs, global Result* out, const Grid* grid, Place place,
                                     uint* left) {
  const uint first = (uint)get_global_id(0) * grid->jobs_each,
             rows = min(grid->jobs_each, grid->jobs - first);
  Place coming[ROWS_AHEAD];
#pragma unroll 1
  for (uint row = 0; row < rows + ROWS_AHEAD; ++row, place = walk_on(place, left, grid)) {
#pragma unroll 1
    for (uint column = 0; column < grid->columns; column += CLKIT_LANES) {
      const Place ahead = advanced(place, grid->column_step, column);
      prefetch_operands(~0, inputs, ahead);
      if (!grid->streams) clkit_prefetch(out + ahead.of[OUTPUT]);
    }
    if (row >= ROWS_AHEAD) {
      const Place due = coming[row % ROWS_AHEAD];
      const bool is_aligned = (size_t)(out + due.of[OUTPUT]) % sizeof(Results) == 0;
      map_vectors(inputs, out, due, grid->column_step, grid->columns, grid->streams && is_aligned);
    }
    coming[row % ROWS_AHEAD] = place;
  }
  clkit_finish_streaming();
}
#endif

kernel CLKIT_GROUP(1, 1) void map_rows(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  const Place step = grid.column_step;
  const bool in_vectors = step.of[OUTPUT] == 1 && access_at(&inputs, grid.start, step) != STRIDED;
  uint rest = (uint)get_global_id(0) * grid.jobs_each, left[MOST_AXES];
  Place place = locate(&grid, rest);
  CLKIT_UNROLL for (uint number = 0; number < MOST_AXES; ++number) {
    const uint length = max(grid.axes[number].length, 1u);
    left[number] = length - rest % length, rest /= length;
  }
  const bool has_short_rows = in_vectors && grid.columns >= CLKIT_LANES && grid.columns <= grid.span;
#if ROWS_AHEAD
  if (has_short_rows) {
    map_scattered_rows(&inputs, out, &grid, place, left);
    return;
  }
#endif
  if (has_short_rows && !grid.streams) {
    // Short rows are all alike, and most of their time would go into the choices below.
    FOR_JOBS(job, grid) {
      for (;; ++job, --left[0], place = advanced(place, grid.axes[0].step, 1)) {
        map_vectors(&inputs, out, place, step, grid.columns, false);
        if (left[0] == 1 || job + 1 == end) break;
      }
      place = walk_on(place, left, &grid);
    }
    return;
  }
  FOR_JOBS(job, grid) {
    const uint count = columns_at(&grid, place);
    const uint unaligned =
        grid.streams ? -(size_t)(out + place.of[OUTPUT]) / sizeof(Result) % CLKIT_LANES : 0;
    const uint head = in_vectors && count >= unaligned + CLKIT_LANES ? unaligned : count;
    map_elements(&inputs, out, place, step, head);
    if (head < count)
      map_vectors(&inputs, out, advanced(place, step, head), step, count - head, grid.streams);
    place = walk_on(place, left, &grid);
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

/// The last vector of a side ends with it, and so may overlap the one before. The hardware does not foresee
/// short runs that lie far apart, so each of the two phases asks for what the other will read.
CLKIT_INLINE void map_square(const Inputs* inputs, global Result* out, const Grid* grid, Place corner,
                             uint rows, uint columns, Place next_corner) {
  const uint vectors = (columns - 1) / CLKIT_LANES + 1;
  Turned turned;
  for (uint vector = 0; vector < vectors; ++vector) {
    for (uint next = 0; next < rows; next += CLKIT_LANES) {
      const uint row = min(next, rows - CLKIT_LANES),
                 column = min(vector * CLKIT_LANES, columns - CLKIT_LANES);
      Operands block[CLKIT_LANES];
      load_turned_block(block, inputs, grid, place_in_square(grid, corner, row, column));
#define PUT(k, name, Type, Bits, decode) \
  if (IS_TURNED(k)) turned.array##k[row + i][vector] = block[i].array##k.all;
      CLKIT_FOR_LANES(i) {
        ARRAYS(PUT)
        prefetch_operands(~TURNED, inputs, place_in_square(grid, corner, column + i, row));
      }
    }
  }

  const size_t starts =
      (size_t)(out + corner.of[OUTPUT]) | (grid->row_step.of[OUTPUT] | columns) * sizeof(Result);
  const bool streams = sizeof(Results) == CLKIT_CACHE_LINE && grid->streams && starts % CLKIT_CACHE_LINE == 0;
  for (uint row = 0; row < rows; ++row) {
    global Result* line = out + place_in_square(grid, corner, row, 0).of[OUTPUT];
    if (grid->columns < TILE)  // the next squares go on along these rows
      prefetch_operands(~TURNED, inputs, place_in_square(grid, corner, row, columns + 2 * CLKIT_LANES));
    Results held;  // until the next has been loaded, since the output may be an input
    for (uint vector = 0; vector < vectors; ++vector) {
      const uint column = min(vector * CLKIT_LANES, columns - CLKIT_LANES);
      prefetch_operands(TURNED, inputs, place_in_square(grid, next_corner, column, row));
      if (!streams) clkit_prefetch_to_write(out + place_in_square(grid, next_corner, row, column).of[OUTPUT]);
      const Place place = place_in_square(grid, corner, row, column);
      Operands operands;
#define TAKE(k, name, Type, Bits, decode) \
  if (IS_TURNED(k)) operands.array##k.all = turned.array##k[row][vector];
      ARRAYS(TAKE)
      load_operands(&operands, ~TURNED, inputs, place, grid->column_step, CONTIGUOUS);
      if (vector > 0) clkit_store_or_stream(held, line + (vector - 1) * CLKIT_LANES, streams);
      held = results_of(&operands, inputs, place, grid->column_step);
    }
    clkit_store_or_stream(held, line + columns - CLKIT_LANES, streams);
  }
}

/// A tile that is too thin for squares, in lines along its longer side.
CLKIT_INLINE void map_lines(const Inputs* inputs, global Result* out, Place corner, Place along, uint length,
                            Place across, uint lines) {
#pragma unroll 1
  for (; lines > 0; --lines, corner = advanced(corner, across, 1)) {
    Place place = corner;
#pragma unroll 1
    for (uint fours = length / 4; fours > 0; --fours) {
      CLKIT_UNROLL for (uint i = 0; i < 4; ++i, place = advanced(place, along, 1)) out[place.of[OUTPUT]] =
          result_at(inputs, place);
    }
    map_elements(inputs, out, place, along, length % 4);
  }
}

kernel CLKIT_GROUP(1, 1) void map_blocks(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    const Place corner = locate(&grid, job);
    const uint rows = rows_at(&grid, corner), columns = columns_at(&grid, corner);
    if (has_blocks(&grid) && min(rows, columns) >= CLKIT_LANES) {
      map_square(&inputs, out, &grid, corner, rows, columns, locate(&grid, job + 1));
    } else {
      const bool is_tall = rows > columns;
      map_lines(&inputs, out, corner, is_tall ? grid.row_step : grid.column_step, max(rows, columns),
                is_tall ? grid.column_step : grid.row_step, min(rows, columns));
    }
  }
  clkit_finish_streaming();
}

#endif
