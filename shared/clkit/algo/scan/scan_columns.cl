// One pass down lines that lie side by side. A group takes a band of BAND lines, in rounds. In each, a
// work-item holds a run of one line in its registers, and learns from local memory what comes before that.
// Interface: 1
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_LANES=4 GROUP=256 BYTES=64 BAND=32 TEAMS=1

#include <clkit/array/teams.h>

#define RUNS (GROUP / BAND)

kernel CLKIT_GROUP(GROUP, 1) void scan_columns(INPUT_PARAMETERS Grid grid, global Value* out,
                                               uint inclusive) {
  local Value totals[RUNS][BAND];
  const Inputs inputs = INPUTS;
  const uint line = get_local_id(0) % BAND, run = get_local_id(0) / BAND;
  const Place band = locate(&grid, get_group_id(0)), step = grid.column_step;
  const uint lines = lines_at(&grid, band, BAND);
  // What lies past the end repeats the last element, so that no branch comes between the loads.
  const Place start = advanced(band, grid.row_step, min(line, lines - 1));

  Value carry = clkit_identity();
  for (uint top = 0; top < grid.span; top += RUNS * ITEMS) {
    const uint first = top + run * ITEMS;
    Value sums[ITEMS];
    CLKIT_UNROLL for (uint i = 0; i < ITEMS; ++i) {
      sums[i] = result_at(&inputs, advanced(start, step, min(first + i, grid.span - 1)));
    }
    CLKIT_UNROLL for (uint i = 1; i < ITEMS; ++i) sums[i] = clkit_combine(sums[i - 1], sums[i]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    totals[run][line] = sums[ITEMS - 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    Value before = clkit_identity(), total = before;
    CLKIT_UNROLL for (uint other = 0; other < RUNS; ++other) {
      if (other == run) before = total;
      total = clkit_combine(total, totals[other][line]);
    }
    before = clkit_combine(carry, before);
    carry = clkit_combine(carry, total);

    const uint count = line < lines ? sub_sat(grid.span, first) : 0;
    CLKIT_UNROLL for (uint i = 0; i < ITEMS; ++i) {
      const Value own = inclusive ? sums[i] : i > 0 ? sums[(i - 1) % ITEMS] : clkit_identity();
      if (i < count) out[advanced(start, step, first + i).of[OUTPUT]] = clkit_combine(before, own);
    }
  }
}
