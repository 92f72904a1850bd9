// One pass on any GPU: a group scans its tile in local memory, a run for each work-item, and learns what
// comes before by look-back. A late tile's input may be read by others, so this cannot work in place.
// Interface: 1
// Example defines: CLKIT_VALUE=long CLKIT_VALUE_BYTES=8 CLKIT_LANES=2 GROUP=256 BYTES=112 WINDOW=64 PATIENCE=1000

#define ITEMS (BYTES / CLKIT_VALUE_BYTES)
#define TILE (GROUP * ITEMS)
#define CLKIT_ITEMS (ITEMS / CLKIT_LANES)  // if odd, the runs start in different banks
#define CLKIT_TILE_WIDTH GROUP

#include <clkit/array/operator.h>
#include <clkit/cl/tiles.h>

typedef global const Value* Source;
#include <clkit/algo/scan/look_back.h>

CLKIT_INLINE Value total_of_tile(Source in, uint tile) {
  Value total = clkit_identity();
  for (uint i = 0; i < TILE; ++i) total = clkit_combine(total, in[(size_t)tile * TILE + i]);
  return total;
}

kernel CLKIT_GROUP(GROUP, 1) void scan_tiles(global const Value* in, ulong in_offset, ulong n,
                                             global Value* out, ulong out_offset, uint inclusive,
                                             global void* states) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Values staged[CLKIT_ITEMS * GROUP];
  local Report reports[WINDOW];
  const ulong start = (ulong)get_group_id(0) * TILE;
  local Values *strided = staged + get_local_id(0), *run = staged + get_local_id(0) * CLKIT_ITEMS;

  Values held[CLKIT_ITEMS];
  clkit_load_tile(held, in + in_offset + start, n - start, clkit_identity());
  CLKIT_FOR_ITEMS(i) strided[i * GROUP] = held[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  Value total = clkit_identity();
  CLKIT_FOR_ITEMS(i) total = clkit_combine(total, fold_lanes(run[i]));
  Value running = clkit_team_exclusive_scan(total, &total, CLKIT_WHOLE_GROUP, scratch);
  running = clkit_combine(look_back(states, total, in + in_offset, reports), running);
  CLKIT_FOR_ITEMS(i) run[i] = advance_lanes(&running, run[i], inclusive);
  barrier(CLK_LOCAL_MEM_FENCE);

  CLKIT_FOR_ITEMS(i) held[i] = strided[i * GROUP];
  clkit_store_tile(held, out + out_offset + start, n - start);
}
