// A team reduces a tile of a line. Its work-items read neighbouring vectors, several in flight. A CPU's
// one work-item reads STREAMS parts of the tile at once: their sums do not wait for each other, and the
// core prefetches for each.
// Interface: 1
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_LANES=4 GROUP=256 TEAMS=1 STREAMS=1
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_LANES=16 GROUP=1 TEAMS=0 STREAMS=4

#include <clkit/array/teams.h>

/// This work-item's share of the vectors in each stream.
CLKIT_INLINE Value reduce_vectors(const Inputs* inputs, const Grid* grid, Place tile, uint vectors,
                                  Access access) {
  Values partials[STREAMS];
#pragma unroll
  for (uint stream = 0; stream < STREAMS; ++stream) partials[stream] = clkit_identity();
#if CLKIT_NVIDIA_SM
#pragma unroll 8
#endif
  for (uint i = team_rank(grid); i < vectors; i += team_size(grid)) {
#pragma unroll
    for (uint stream = 0; stream < STREAMS; ++stream) {
      const Place place = advanced(tile, grid->column_step, (stream * vectors + i) * CLKIT_LANES);
      partials[stream] =
          combine_lanes(partials[stream], results_at(inputs, place, grid->column_step, access));
    }
  }
#pragma unroll
  for (uint stream = 1; stream < STREAMS; ++stream)
    partials[0] = combine_lanes(partials[0], partials[stream]);
  return fold_lanes(partials[0]);
}

kernel CLKIT_GROUP(GROUP, 1) void reduce_tiles(INPUT_PARAMETERS global Value* totals, Grid grid) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  FOR_OWN_JOBS(job, grid) {
    const Place tile = locate(&grid, job);
    const uint length = job < grid.jobs ? columns_at(&grid, tile) : 0,
               vectors = length / (STREAMS * CLKIT_LANES);

    // Both branches combine the same terms in the same order.
    Value total = access_at(&inputs, tile, grid.column_step) == QUICK
                      ? reduce_vectors(&inputs, &grid, tile, vectors, QUICK)
                      : reduce_vectors(&inputs, &grid, tile, vectors, STRIDED);
    for (uint i = vectors * STREAMS * CLKIT_LANES + team_rank(&grid); i < length; i += team_size(&grid))
      total = clkit_combine(total, result_at(&inputs, advanced(tile, grid.column_step, i)));

    if (TEAMS) total = clkit_team_reduce(total, grid.team, scratch);
    if (job < grid.jobs && team_rank(&grid) == 0) totals[tile.of[OUTPUT]] = total;
  }
}
