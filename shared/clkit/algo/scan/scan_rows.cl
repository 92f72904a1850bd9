// A group scans a whole line, a tile at a time. All the loads of a tile are in flight at once, and they lie
// side by side in memory.
// Interface: 1
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_COMBINES_VECTORS=1 CLKIT_LANES=4 GROUP=256 BYTES=64 TEAMS=1

#include <clkit/array/teams.h>

#define VECTORS (ITEMS / CLKIT_LANES)
#define FOR_VECTORS(i) CLKIT_UNROLL for (uint i = 0; i < VECTORS; ++i)

kernel CLKIT_GROUP(GROUP, 1) void scan_rows(INPUT_PARAMETERS Grid grid, global Value* out, uint inclusive) {
  CLKIT_GROUP_SCRATCH(scratch);
  const Inputs inputs = INPUTS;
  const Place line = locate(&grid, get_group_id(0)), step = grid.column_step;
  const bool is_quick = access_at(&inputs, line, step) == QUICK;
  // A sub-group has a stretch of the tile to itself, so the group meets only once.
  const uint stride = clkit_sub_group_width() * CLKIT_LANES;
  const uint own = clkit_sub_group_id() * stride * VECTORS + clkit_sub_group_lane() * CLKIT_LANES;
  Value carry = clkit_identity();
  for (uint start = 0; start < grid.span; start += GROUP * ITEMS) {
    const Place first = advanced(line, step, start + own);
    const int left = grid.span - start - own;
    ValueLanes held[VECTORS];
    FOR_VECTORS(i) {
      const Place place = advanced(first, step, i * stride);
      if (is_quick && (int)(i * stride + CLKIT_LANES) <= left) {
        held[i].all = results_at(&inputs, place, step, QUICK);
      } else {
        CLKIT_FOR_LANES(lane)
        held[i].lane[lane] = (int)(i * stride + lane) < left ? result_at(&inputs, advanced(place, step, lane))
                                                             : clkit_identity();
      }
    }

    Value before[VECTORS], stretch = clkit_identity(), total;
    FOR_VECTORS(i) {
      before[i] = clkit_combine(stretch, clkit_team_exclusive_scan(fold_lanes(held[i].all), &total,
                                                                   clkit_sub_group_width(), scratch));
      stretch = clkit_combine(stretch, total);
    }
    const bool is_last = clkit_sub_group_lane() + 1 == clkit_sub_group_width();
    const Value earlier = clkit_combine(carry, clkit_team_exclusive_scan(is_last ? stretch : clkit_identity(),
                                                                         &total, CLKIT_WHOLE_GROUP, scratch));
    carry = clkit_combine(carry, total);

    FOR_VECTORS(i) {
      Value running = clkit_combine(earlier, before[i]);
      held[i].all = advance_lanes(&running, held[i].all, inclusive);
      global Value* to = out + first.of[OUTPUT] + i * stride;
      if ((int)(i * stride + CLKIT_LANES) <= left) {
        clkit_scatter(held[i].all, to, 1);
      } else {
        CLKIT_FOR_LANES(lane) if ((int)(i * stride + lane) < left) to[lane] = held[i].lane[lane];
      }
    }
  }
}
