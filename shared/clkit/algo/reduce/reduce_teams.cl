// A team reduces a tile of a line. Its work-items read neighbouring vectors, several in flight. A CPU's
// one work-item reads STREAMS parts of the tile at once: their sums do not wait for each other, and the
// core prefetches for each.
// Interface: 1
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_LANES=4 GROUP=256 TEAMS=1 STREAMS=1 BAND=1 FINDS=0
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_LANES=16 GROUP=1 TEAMS=0 STREAMS=4 BAND=64 FINDS=0

#if FINDS
#include <clkit/array/ordinal.h>
#endif
#include <clkit/array/teams.h>

// `result_bytes` is the size of an element of the result, or 0 for totals that will be combined again.
#if FINDS  // a Value is a key with its position, and in the end only that is kept

#define Total uint
CLKIT_GENERIC ulong position_of(ulong packed) { return (uint)packed; }
CLKIT_GENERIC ulong position_of(ulong2 pair) { return pair.y; }
#ifdef cl_khr_fp64
CLKIT_GENERIC ulong position_of(double packed) { return as_ulong(packed) % (1 << 29); }
#endif

CLKIT_INLINE void store_total(Value total, global Total* totals, ulong at, uint result_bytes) {
  if (result_bytes == 0) ((global Value*)totals)[at] = total;
  if (result_bytes == 4) totals[at] = position_of(total);
  if (result_bytes == 8) ((global ulong*)totals)[at] = position_of(total);
}

#elif defined(ROUNDED)  // to 16 bits

#define Total ushort
CLKIT_INLINE void store_total(Value total, global Total* totals, ulong at, uint result_bytes) {
  if (result_bytes == 0) ((global Value*)totals)[at] = total;
  if (result_bytes == 2) totals[at] = ROUNDED(total);
}

#else

#define Total Value
CLKIT_INLINE void store_total(Value total, global Total* totals, ulong at, uint result_bytes) {
  (void)result_bytes;
  totals[at] = total;
}

#endif

/// The lanes combined as a tree, each level in one vector operation.
CLKIT_INLINE Value total_of_lanes(Values values) {
  ValueLanes lanes = {values}, others;
  CLKIT_UNROLL for (uint distance = CLKIT_LANES / 2; distance > 0; distance /= 2) {
    CLKIT_FOR_LANES(i) others.lane[i] = lanes.lane[i ^ distance];
    lanes.all = combine_lanes(lanes.all, others.all);
  }
  return lanes.lane[0];
}

#define IN_FLIGHT 4

/// This work-item's share of the vectors.
CLKIT_INLINE Value reduce_vectors(const Inputs* inputs, const Grid* grid, Place tile, uint vectors,
                                  Access access) {
#define VECTOR(number) \
  results_at(inputs, advanced(tile, grid->column_step, (number)*CLKIT_LANES), grid->column_step, access)
#if CLKIT_NVIDIA_SM  // a batch of loads goes out before the first is used
  const Place step = grid->column_step;
  Value total = clkit_identity();
  uint i = team_rank(grid);
  for (; i + (IN_FLIGHT - 1) * team_size(grid) < vectors; i += IN_FLIGHT * team_size(grid)) {
#define PLACE(k) advanced(tile, step, (i + k * team_size(grid)) * CLKIT_LANES)
    Operands held[IN_FLIGHT];
    CLKIT_UNROLL for (uint k = 0; k < IN_FLIGHT; ++k)
        load_operands(held + k, ~0u, inputs, PLACE(k), step, access);
    CLKIT_UNROLL for (uint k = 0; k < IN_FLIGHT; ++k) total =
        clkit_combine(total, fold_lanes(results_of(held + k, inputs, PLACE(k), step)));
  }
#pragma unroll 1
  for (; i < vectors; i += team_size(grid)) total = clkit_combine(total, fold_lanes(VECTOR(i)));
  return total;
#else
  Values total = clkit_identity();
  const uint each = STREAMS > 1 ? vectors / STREAMS : 0;
  if (each > 0) {
    Values partials[STREAMS];
    CLKIT_UNROLL for (uint stream = 0; stream < STREAMS; ++stream) partials[stream] = total;
    for (uint i = team_rank(grid); i < each; i += team_size(grid)) {
      CLKIT_UNROLL for (uint stream = 0; stream < STREAMS; ++stream) {
        partials[stream] = combine_lanes(partials[stream], VECTOR(stream * each + i));
      }
    }
    CLKIT_UNROLL for (uint stream = 0; stream < STREAMS; ++stream) total =
        combine_lanes(total, partials[stream]);
  }
  for (uint i = STREAMS * each + team_rank(grid); i < vectors; i += team_size(grid))
    total = combine_lanes(total, VECTOR(i));
  return total_of_lanes(total);
#endif
}

CLKIT_INLINE void reduce_own_tiles(const Inputs inputs, const Grid grid, global Total* totals,
                                   uint result_bytes, local uint* scratch) {
  FOR_OWN_JOBS(job, grid) {
    const Place tile = locate(&grid, job);
    const uint length = job < grid.jobs ? columns_at(&grid, tile) : 0, vectors = length / CLKIT_LANES;

    // Both branches combine the same terms in the same order.
    Value total = access_at(&inputs, tile, grid.column_step) == QUICK
                      ? reduce_vectors(&inputs, &grid, tile, vectors, QUICK)
                      : reduce_vectors(&inputs, &grid, tile, vectors, STRIDED);
    for (uint i = vectors * CLKIT_LANES + team_rank(&grid); i < length; i += team_size(&grid))
      total = clkit_combine(total, result_at(&inputs, advanced(tile, grid.column_step, i)));

    // PoCL miscompiles barriers under such a condition.
    const bool meets = CLKIT_NVIDIA_SM ? grid.team > 1 : TEAMS;
    if (meets) total = clkit_team_reduce(total, grid.team, scratch);
    if (job < grid.jobs && team_rank(&grid) == 0) store_total(total, totals, tile.of[OUTPUT], result_bytes);
  }
}

kernel CLKIT_GROUP(GROUP, 1) void reduce_tiles(INPUT_PARAMETERS Grid grid, global Total* totals,
                                               uint result_bytes) {
  CLKIT_GROUP_SCRATCH(scratch);
  reduce_own_tiles((Inputs)INPUTS, grid, totals, result_bytes, scratch);
}

#if CLKIT_NVIDIA_SM
#include <clkit/cl/atomics.h>

/// For one result: the group that ends last combines all the totals, which saves a launch.
kernel CLKIT_GROUP(GROUP, 1) void reduce_all(INPUT_PARAMETERS Grid grid, global Total* totals,
                                             uint result_bytes, global Total* result, ulong at,
                                             global uint* arrivals) {
  CLKIT_GROUP_SCRATCH(scratch);
  local uint earlier;
  reduce_own_tiles((Inputs)INPUTS, grid, totals, 0, scratch);
  if (!clkit_arrives_last(arrivals, &earlier)) return;
  Value total = clkit_identity();
  const uint team = GROUP & -GROUP;
  for (uint job = get_local_id(0) % team; job < grid.jobs; job += team)
    total = clkit_combine(total, ((volatile global Value*)totals)[job]);
  total = clkit_team_reduce(total, team, scratch);
  if (get_local_id(0) == 0) store_total(total, result, at, result_bytes);
}
#endif

#define BATCH (CLKIT_NVIDIA_SM ? 8 : STREAMS > 1 ? STREAMS : 2)
#define FIRST_LINE(vector) ((long)(vector)*CLKIT_LANES - ((vector) + 1 == vectors ? back : 0))

/// Each lane has a line. `back` moves the band's last vector, if it would reach past the last line.
CLKIT_INLINE void reduce_band(Values* totals, const Inputs* inputs, const Grid* grid, Place place,
                              uint vectors, uint back, Access access) {
  uint length = columns_at(grid, place);
  // Few work-items are at work, so each keeps a batch of loads in flight.
  const bool in_batches = BAND == 1 ? true : access == QUICK;
  for (; length >= BATCH && in_batches; length -= BATCH, place = advanced(place, grid->column_step, BATCH)) {
    for (uint vector = 0; vector < vectors; ++vector) {
      const Place first = advanced(place, grid->row_step, FIRST_LINE(vector));
      Operands held[BATCH];
      CLKIT_UNROLL for (uint i = 0; i < BATCH; ++i) {
        load_operands(&held[i], ~0u, inputs, advanced(first, grid->column_step, i), grid->row_step, access);
      }
      CLKIT_UNROLL for (uint i = 0; i < BATCH; ++i) {
        totals[vector] = combine_lanes(
            totals[vector],
            results_of(&held[i], inputs, advanced(first, grid->column_step, i), grid->row_step));
      }
    }
  }
  for (; length > 0; --length, place = advanced(place, grid->column_step, 1)) {
    for (uint vector = 0; vector < vectors; ++vector) {
      const Values values =
          results_at(inputs, advanced(place, grid->row_step, FIRST_LINE(vector)), grid->row_step, access);
      totals[vector] = combine_lanes(totals[vector], values);
    }
  }
}

kernel CLKIT_GROUP(GROUP, 1) void reduce_bands(INPUT_PARAMETERS Grid grid, global Total* totals,
                                               uint result_bytes, uint width) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    const Place band = locate(&grid, job);
    const uint lines = lines_at(&grid, band, width), back = -lines % CLKIT_LANES;
    const uint vectors = BAND == 1 ? 1 : (lines + back) / CLKIT_LANES;
    Values partials[BAND];
    for (uint vector = 0; vector < vectors; ++vector) partials[vector] = clkit_identity();
    if (is_quick_band(&inputs, &grid, advanced(band, grid.row_step, -(long)back))) {
      reduce_band(partials, &inputs, &grid, band, vectors, back, QUICK);
    } else {
      reduce_band(partials, &inputs, &grid, band, vectors, back, STRIDED);
    }

    for (uint vector = 0; vector < vectors; ++vector) {
      const ValueLanes lanes = {partials[vector]};
      const uint skipped = vector + 1 == vectors ? back : 0;
      CLKIT_FOR_LANES(i) {
        const ulong line = vector * CLKIT_LANES + i - skipped;
        if (i >= skipped)
          store_total(lanes.lane[i], totals, band.of[OUTPUT] + line * grid.row_step.of[OUTPUT], result_bytes);
      }
    }
  }
}
