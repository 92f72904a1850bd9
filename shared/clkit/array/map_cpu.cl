// map on a CPU. A work-item takes a long run of jobs, so that its core streams through memory.
// Interface: 1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=0 INLINE_MATH=1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=16 TURNED=1 TILE=64

#include <clkit/array/map.h>

#if !TURNED

/// Goes from one job to the next, which for short rows is much quicker than to locate each.
typedef struct {
  Place place;
  uint digits[MOST_AXES];
} Walk;

CLKIT_INLINE Walk walk_from(const Grid* grid, uint job) {
  Walk walk = {locate(grid, job), {0}};
  for (uint number = 0; number < grid->rank; job /= grid->axes[number++].length)
    walk.digits[number] = job % grid->axes[number].length;
  return walk;
}

CLKIT_INLINE void walk_on(Walk* walk, const Grid* grid) {
  for (uint number = 0; number < grid->rank; ++number) {
    const Axis* axis = grid->axes + number;
    walk->place = advanced(walk->place, axis->step, 1);
    if (++walk->digits[number] < axis->length) return;
    walk->place = advanced(walk->place, axis->step, -(Offset)axis->length);
    walk->digits[number] = 0;
  }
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

kernel CLKIT_GROUP(1, 1) void map_rows(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  const Place step = grid.column_step;
  const bool in_vectors = step.of[OUTPUT] == 1 && access_at(&inputs, grid.start, step) != STRIDED;
  Walk walk = walk_from(&grid, (uint)get_global_id(0) * grid.jobs_each);
  FOR_JOBS(job, grid) {
    const uint count = columns_at(&grid, walk.place);
    const uint unaligned =
        grid.streams ? -(size_t)(out + walk.place.of[OUTPUT]) / sizeof(Result) % CLKIT_LANES : 0;
    const uint head = in_vectors && count >= unaligned + CLKIT_LANES ? unaligned : count;
    map_elements(&inputs, out, walk.place, step, head);
    if (head < count)
      map_vectors(&inputs, out, advanced(walk.place, step, head), step, count - head, grid.streams);
    walk_on(&walk, &grid);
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
