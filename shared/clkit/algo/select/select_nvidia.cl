// One pass: each warp compacts its part of a tile into local memory by votes, and copies that out
// once the look-back has told it where.
// Interface: 3
// Example defines: CLKIT_NVIDIA_SM=90 DENSE=1 T_BYTES=4 PREDICATE=x>0 GROUP=256 BYTES=128 AHEAD=64

#include "select.h"

#define CLKIT_VALUE ulong
#define CLKIT_REUSED_STATES 1
#include <clkit/cl/nvidia/lookback.h>

#define WARP_ITEMS (CLKIT_WARP * ITEMS)

/// Returns the number that the warp keeps. `first` is the index of this lane's first element.
CLKIT_INLINE uint compact(Line line, ulong first, uint remaining, local T* staged) {
  T values[ITEMS];
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    values[item] = item * CLKIT_WARP < remaining ? element_at(line, first + item * CLKIT_WARP) : 0;
  }
  uint kept = 0;
#pragma unroll
  for (uint item = 0; item < ITEMS; ++item) {
    const bool wanted = item * CLKIT_WARP < remaining && keeps(line, values[item], first + item * CLKIT_WARP);
    const uint votes = clkit_ballot(wanted);
    if (wanted) staged[kept + popcount(votes & clkit_lanes_before())] = values[item];
    kept += popcount(votes);
  }
  return kept;
}

kernel CLKIT_GROUP(GROUP, 1) void copy_kept(INPUT_PARAMETERS Grid grid, ulong n, global T* out,
                                            ulong out_offset, global ulong* count, ulong count_offset,
                                            global ulong* states) {
  local T all_staged[TILE];
  local ulong scratch[GROUP / CLKIT_WARP + 1];
  local uint ticket;
  const uint tile = clkit_take_tile(states, &ticket);
  const Inputs inputs = INPUTS;
  const Line line = {&inputs, &grid, 0};
#define PREFETCH_TILE(k, name, Type, Bits, decode)                                               \
  clkit_prefetch_tile(array##k + grid.start.of[FIRST_ARRAY + k], n * sizeof(Bits), tile + AHEAD, \
                      TILE * sizeof(Bits));
  if (AHEAD && DENSE) {
    ARRAYS(PREFETCH_TILE)
  }
  const bool is_last = tile == get_num_groups(0) - 1;
  const ulong first = (ulong)tile * TILE + clkit_warp() * WARP_ITEMS + clkit_lane();
  local T* staged = all_staged + clkit_warp() * WARP_ITEMS;

  // With a constant for `remaining`, the guards compile away.
  const int kept = is_last ? compact(line, first, clkit_tile_length(first, WARP_ITEMS, n), staged)
                           : compact(line, first, WARP_ITEMS, staged);
  const ulong before = clkit_scan_all_warps(states, tile, kept, scratch);
  if (is_last && get_local_id(0) == GROUP - 1) count[count_offset] = before + kept;

  // Starting before the first element aligns every store of the warp with the cache's lines.
  out += out_offset + before;
#pragma unroll 4
  for (int i = (int)clkit_lane() - (int)((out_offset + before) % CLKIT_WARP); i < kept; i += CLKIT_WARP) {
    if (i >= 0) out[i] = staged[i];
  }
}
