// The softmax of each row, for every device. A team of TEAM work-items holds a tile of its row in
// registers, so a row that fits in one tile is read once and written once. A group has ROWS teams.
//
// Example defines: TEAM=256 ROWS=1 CLKIT_LANES=4 CLKIT_ITEMS=8

#define CLKIT_GROUP_SIZE (TEAM * ROWS)
#define CLKIT_TILE_WIDTH TEAM
#include <clkit/cl/collectives.h>
#include <clkit/cl/exp.h>
#include <clkit/cl/tiles.h>

#define TILE clkit_tile_size()

kernel CLKIT_GROUP(TEAM, ROWS) void softmax(global const float* in, global float* out, ulong rows,
                                            uint columns) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t row = get_group_id(0) * ROWS + get_local_id(1);
  const uint length = row < rows ? columns : 0;  // a spare team must still reach the barriers
  in += row * columns, out += row * columns;

  // Each work-item sums exp(x - top), for the largest `top` that it has met so far.
  floatn x[CLKIT_ITEMS], sums = 0;
  float top = -FLT_MAX;
  uint start = 0;
  for (;; start += TILE) {
    clkit_load_tile(x, in + start, length - start, -INFINITY);
    floatn tops = top;
    CLKIT_FOR_ITEMS(i) tops = x[i] > tops ? x[i] : tops;
    sums *= exp(top - clkit_max_lanes(tops));
    top = clkit_max_lanes(tops);
    CLKIT_FOR_ITEMS(i) {
      sums += x[i] = clkit_exp(x[i] - top);
      clkit_prefetch(in + start + TILE + clkit_tile_index(i));  // meanwhile, a CPU fetches what comes next
      clkit_prefetch(out + start + clkit_tile_index(i));
    }
    if (length - start <= TILE) break;
  }
  const float weight = exp(top - clkit_team_max(top, TEAM, scratch));
  const float scale = weight / clkit_team_sum(weight * clkit_sum_lanes(sums), TEAM, scratch);

  // Backwards, since the last tile is still in the registers, and the one before it in the cache.
  for (;; start -= TILE) {
    CLKIT_FOR_ITEMS(i) x[i] *= scale;
    clkit_store_tile(x, out + start, length - start);
    if (start == 0) break;
    clkit_load_tile(x, in + start - TILE, TILE, 0);
    CLKIT_FOR_ITEMS(i) x[i] = clkit_exp(x[i] - top);
  }
}
