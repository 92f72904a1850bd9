// The blocks are the stretches of BLOCK elements that start at its multiples. A negative offset counts as a
// huge one.
// Interface: 1
// Example defines: DENSE=1 OFFSET=uint CLKIT_VALUE=float GROUP=128 BLOCK=2048 TURNS=1

#include <clkit/array/operator.h>
#include <clkit/array/sequence.h>

#define STREAMS 8

/// This work-item's share of the elements from `start` up to `end`. Several loads are in flight.
CLKIT_INLINE Value reduce_share(const Inputs* inputs, const Grid* grid, ulong start, ulong end, uint team) {
  const uint step = GROUP == 1 ? 1 : team;
  ulong i = start + (get_local_id(0) & (step - 1));
  Value total = clkit_identity();
  if (i + (STREAMS - 1) * step < end) {
    Value partials[STREAMS];
    CLKIT_UNROLL for (uint s = 0; s < STREAMS; ++s) partials[s] = clkit_identity();
    for (; i + (STREAMS - 1) * step < end; i += STREAMS * step) {
      CLKIT_UNROLL for (uint s = 0; s < STREAMS; ++s) partials[s] =
          clkit_combine(partials[s], element_of(inputs, grid, i + s * step));
    }
    CLKIT_UNROLL for (uint s = 0; s < STREAMS; ++s) total = clkit_combine(total, partials[s]);
  }
  for (; i < end; i += step) total = clkit_combine(total, element_of(inputs, grid, i));
  return total;
}

kernel CLKIT_GROUP(GROUP, 1) void reduce_blocks(INPUT_PARAMETERS Grid grid, global const OFFSET* offsets,
                                                ulong offsets_offset, ulong segments,
                                                global Value* block_totals) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  const ulong start = (ulong)get_group_id(0) * BLOCK;
  offsets += offsets_offset;

  // Bisects for the last segment that starts before the block, or with it.
  ulong segment = 0;
  for (ulong open = segments - 1; open > 0; open /= 2) {
    const ulong step = open - open / 2;
    segment += (ulong)offsets[segment + step] <= start ? step : 0;
  }
  const bool is_inside = (ulong)offsets[segment] <= start && (ulong)offsets[segment + 1] >= start + BLOCK;
  const Value total = clkit_team_reduce(
      reduce_share(&inputs, &grid, start, is_inside ? start + BLOCK : start, GROUP), GROUP, scratch);
  if (get_local_id(0) == 0) block_totals[get_group_id(0)] = total;
}

kernel CLKIT_GROUP(GROUP, 1) void reduce_segments(INPUT_PARAMETERS Grid grid, global const OFFSET* offsets,
                                                  ulong offsets_offset, ulong segments,
                                                  global const Value* block_totals, ulong n, uint team,
                                                  global Value* totals, ulong totals_offset,
                                                  global uint* strays, ulong strays_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  const uint rank = get_local_id(0) & (team - 1);
  for (uint turn = 0; turn < TURNS; ++turn) {
    const ulong segment = (get_global_id(0) >> popcount(team - 1)) * TURNS + turn;
    ulong start = 0, end = 0;
    if (segment < segments)
      start = offsets[offsets_offset + segment], end = offsets[offsets_offset + segment + 1];
    if (start > end || end > n) {
      atomic_or(strays + strays_offset, 1);
      start = end = 0;
    }

    const ulong head_end = min((start + BLOCK - 1) / BLOCK * BLOCK, end),
                tail = max(end / BLOCK * BLOCK, head_end);
    Value total = reduce_share(&inputs, &grid, start, head_end, team);
    for (ulong block = head_end / BLOCK + rank; block < tail / BLOCK; block += team)
      total = clkit_combine(total, block_totals[block]);
    total = clkit_combine(total, reduce_share(&inputs, &grid, tail, end, team));
    total = clkit_team_reduce(total, team, scratch);
    if (segment < segments && rank == 0) totals[totals_offset + segment] = total;
  }
}
