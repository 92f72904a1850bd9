// A group compacts its tile in local memory, so that its reads and its writes are both contiguous.
#pragma once

#include "select.h"

#include <clkit/cl/collectives.h>

#define FOR_ITEMS(item) CLKIT_UNROLL for (uint item = 0; item < ITEMS; ++item)
#define DECLARE_STAGED(name) local T name[TILE] __attribute__((aligned(16)))

/// Leaves what the tile keeps at the front of `staged`, and returns its length.
CLKIT_INLINE uint compact_tile(Line line, ulong n, local T* staged, local uint* scratch) {
  const ulong start = (ulong)get_group_id(0) * TILE;
  const uint length = clkit_tile_length(start, TILE, n), id = get_local_id(0);
  T held[ITEMS];
  FOR_ITEMS(item) held[item] = item * GROUP + id < length ? element_at(line, start + id + item * GROUP) : 0;
  FOR_ITEMS(item) staged[item * GROUP + id] = held[item];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each work-item takes a run of neighbours, which keeps them in order.
  bool wanted[ITEMS];
  uint kept = 0, total;
  FOR_ITEMS(item) {
    held[item] = staged[id * ITEMS + item];
    wanted[item] = id * ITEMS + item < length && keeps(line, held[item], start + id * ITEMS + item);
    kept += wanted[item];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint place = clkit_group_scan_sum(kept, &total, scratch);
  FOR_ITEMS(item) if (wanted[item]) staged[place++] = held[item];
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

/// Starting before the first element aligns the group's stores with the cache's lines.
CLKIT_INLINE void store_kept(local const T* staged, int kept, global T* out, ulong first) {
#pragma unroll 4
  for (int i = (int)get_local_id(0) - (int)(first % 32); i < kept; i += GROUP) {
    if (i >= 0) out[first + i] = staged[i];
  }
}
