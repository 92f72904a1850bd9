// A team scans a tile of a line, in rounds. In each, a work-item totals a run of neighbours, learns from
// its team what comes before that, and scans the run. A work-item on its own need only do the last.
// Interface: 1
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_COMBINES_VECTORS=0 CLKIT_LANES=4 GROUP=256 BYTES=32 TEAMS=1
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_COMBINES_VECTORS=1 CLKIT_LANES=4 GROUP=256 BYTES=16 TEAMS=1 AHEAD=2
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_COMBINES_VECTORS=1 CLKIT_LANES=16 GROUP=1 BYTES=65536 TEAMS=0 BAND=256

#include <clkit/array/teams.h>
#include <clkit/cl/tiles.h>

#define TOTAL ROW  // the slot that holds the place of a tile's total
#define READ_AHEAD (32 * CLKIT_LANES)
#define FRESH_SUMS 1024

/// The identity, hidden from a CPU's compiler. It would shift in known zeros with AVX-512's "expand",
/// which on AMD's cores waits for the last value of the register that it overwrites.
CLKIT_INLINE Values hidden_identity(void) {
#if CLKIT_CPU
  volatile
#endif
      const Values none = clkit_identity();
  return none;
}

CLKIT_INLINE Values shifted_up(Values values, uint distance, Values none) {
  const ValueLanes from = {values}, fill = {none};
  ValueLanes to;
  CLKIT_FOR_LANES(i) to.lane[i] = (i < distance ? fill : from).lane[(i - distance) % CLKIT_LANES];
  return to.all;
}

CLKIT_INLINE Values inclusive_lanes(Values sums, Values none) {
  CLKIT_UNROLL for (uint distance = 1; distance < CLKIT_LANES; distance *= 2) {
    sums = combine_lanes(shifted_up(sums, distance, none), sums);
  }
  return sums;
}

CLKIT_INLINE Value last_lane(Values values) { return ((ValueLanes){values}).lane[CLKIT_LANES - 1]; }

CLKIT_INLINE Value total_run(const Inputs* inputs, Place place, Place step, uint length, Access access) {
  const Values none = hidden_identity();
  Values partial = none;
  for (; length >= CLKIT_LANES; length -= CLKIT_LANES, place = advanced(place, step, CLKIT_LANES)) {
    // The built-in operators are commutative. A user's must meet the elements in their order.
    const Values values = results_at(inputs, place, step, access);
    prefetch_operands(~0u, inputs, advanced(place, step, READ_AHEAD));
    partial = combine_lanes(partial, CLKIT_COMBINES_VECTORS ? values : inclusive_lanes(values, none));
  }
  Value total = CLKIT_COMBINES_VECTORS ? fold_lanes(partial) : last_lane(partial);
  for (; length > 0; --length, place = advanced(place, step, 1))
    total = clkit_combine(total, result_at(inputs, place));
  return total;
}

/// Returns the run's total. Sums start afresh in each run, which keeps floats accurate, and only one
/// operation for each vector waits for the vector before it.
CLKIT_INLINE Value scan_run(const Inputs* inputs, global Value* out, const Grid* grid, Place place,
                            uint length, Value carry, uint inclusive, Access access) {
  const Place step = grid->column_step;
  const bool streams =
      CLKIT_CPU && grid->streams && step.of[OUTPUT] == 1 && clkit_is_aligned(out + place.of[OUTPUT]);
  const Values none = hidden_identity();
  Values running = none;
  for (; length >= CLKIT_LANES; length -= CLKIT_LANES, place = advanced(place, step, CLKIT_LANES)) {
    const Values sums = inclusive_lanes(results_at(inputs, place, step, access), none);
    const Values results =
        combine_lanes(carry, combine_lanes(running, inclusive ? sums : shifted_up(sums, 1, none)));
    prefetch_operands(~0u, inputs, advanced(place, step, READ_AHEAD));
    if (streams) {
      CLKIT_STORE_STREAMING((global Values*)(out + place.of[OUTPUT]), results);
    } else {
      clkit_scatter(results, out + place.of[OUTPUT], step.of[OUTPUT]);
    }
    running = combine_lanes(running, last_lane(sums));
  }
  Value total = last_lane(running);
  for (; length > 0; --length, place = advanced(place, step, 1)) {
    const Value before = total;
    total = clkit_combine(before, result_at(inputs, place));
    out[place.of[OUTPUT]] = clkit_combine(carry, inclusive ? total : before);
  }
  return total;
}

/// A team has few loads in flight, so it asks the L2 cache for those of the round AHEAD rounds later.
CLKIT_INLINE void prefetch_run(const Inputs* inputs, const Grid* grid, Place tile, uint first, uint length) {
#if CLKIT_NVIDIA_SM && AHEAD
  first += AHEAD * team_size(grid) * ITEMS;
  const Place place = advanced(tile, grid->column_step, first);
#define PREFETCH_TO_L2(k, name, Type, Bits, decode) \
  if (first < length) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(ADDRESS(k)));
  ARRAYS(PREFETCH_TO_L2)
#else
  (void)inputs, (void)grid, (void)tile, (void)first, (void)length;
#endif
}

/// Returns the carry combined with the tile. With a null `out` it does only that.
CLKIT_INLINE Value scan_tile(const Inputs* inputs, global Value* out, const Grid* grid, Place tile,
                             uint length, Value carry, uint inclusive, local uint* scratch) {
  const Place step = grid->column_step;
  for (uint start = 0; start < grid->span; start += team_size(grid) * ITEMS) {
    const uint first = start + team_rank(grid) * ITEMS, count = clkit_tile_length(first, ITEMS, length);
    const Place run = advanced(tile, step, first);
    const bool is_quick = access_at(inputs, run, step) == QUICK;
    prefetch_run(inputs, grid, tile, first, length);

    Value before = clkit_identity(), total = before;
    if (!out || team_size(grid) > 1)
      total = is_quick ? total_run(inputs, run, step, count, QUICK)
                       : total_run(inputs, run, step, count, STRIDED);
    if (TEAMS) before = clkit_team_exclusive_scan(total, &total, grid->team, scratch);
    if (out) {
      before = clkit_combine(carry, before);
      const Value own = is_quick ? scan_run(inputs, out, grid, run, count, before, inclusive, QUICK)
                                 : scan_run(inputs, out, grid, run, count, before, inclusive, STRIDED);
      if (team_size(grid) == 1) total = own;
    }
    carry = clkit_combine(carry, total);
  }
  return carry;
}

kernel CLKIT_GROUP(GROUP, 1) void total_tiles(INPUT_PARAMETERS Grid grid, global Value* totals) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  FOR_OWN_JOBS(job, grid) {
    const Place tile = locate(&grid, job);
    const uint length = job < grid.jobs ? columns_at(&grid, tile) : 0;
    const Value total = scan_tile(&inputs, 0, &grid, tile, length, clkit_identity(), 0, scratch);
    if (length > 0 && team_rank(&grid) == 0) totals[tile.of[TOTAL]] = total;
  }
}

kernel CLKIT_GROUP(GROUP, 1) void scan_tiles(INPUT_PARAMETERS Grid grid, global Value* out,
                                             global const Value* carries, uint inclusive) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  FOR_OWN_JOBS(job, grid) {
    const Place tile = locate(&grid, job);
    const uint length = job < grid.jobs ? columns_at(&grid, tile) : 0;
    const Value carry = length > 0 && tile.of[COLUMN] > 0 ? carries[tile.of[TOTAL]] : clkit_identity();
    scan_tile(&inputs, out, &grid, tile, length, carry, inclusive, scratch);
  }
  clkit_finish_streaming();
}

#if GROUP == 1

/// Each lane has a line. The sums start afresh every so often, which keeps floats accurate.
CLKIT_INLINE void scan_band(const Inputs* inputs, global Value* out, const Grid* grid, Place place,
                            uint vectors, uint inclusive, Access access) {
  const Place step = grid->row_step;
  Values carries[BAND], sums[BAND];
  for (uint vector = 0; vector < vectors; ++vector) carries[vector] = sums[vector] = clkit_identity();
  for (uint i = 1; i <= grid->span; ++i, place = advanced(place, grid->column_step, 1)) {
    const bool streams = grid->streams && step.of[OUTPUT] == 1 && clkit_is_aligned(out + place.of[OUTPUT]);
    for (uint vector = 0; vector < vectors; ++vector) {
      const Place own = advanced(place, step, vector * CLKIT_LANES);
      const Values before = sums[vector];
      sums[vector] = combine_lanes(before, results_at(inputs, own, step, access));
      const Values results = combine_lanes(carries[vector], inclusive ? sums[vector] : before);
      if (streams) {
        CLKIT_STORE_STREAMING((global Values*)(out + own.of[OUTPUT]), results);
      } else {
        clkit_scatter(results, out + own.of[OUTPUT], step.of[OUTPUT]);
      }
    }
    for (uint vector = 0; i % FRESH_SUMS == 0 && vector < vectors; ++vector) {
      carries[vector] = combine_lanes(carries[vector], sums[vector]);
      sums[vector] = clkit_identity();
    }
  }
}

kernel CLKIT_GROUP(1, 1) void scan_bands(INPUT_PARAMETERS Grid grid, global Value* out, uint width,
                                         uint inclusive) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    const Place band = locate(&grid, job);
    const uint lines = lines_at(&grid, band, width), vectors = lines / CLKIT_LANES;
    if (is_quick_band(&inputs, &grid, band)) {
      scan_band(&inputs, out, &grid, band, vectors, inclusive, QUICK);
    } else {
      scan_band(&inputs, out, &grid, band, vectors, inclusive, STRIDED);
    }
    for (uint line = vectors * CLKIT_LANES; line < lines; ++line) {
      scan_run(&inputs, out, &grid, advanced(band, grid.row_step, line), grid.span, clkit_identity(),
               inclusive, STRIDED);
    }
  }
  clkit_finish_streaming();
}

#endif
