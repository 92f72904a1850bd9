// The portable and NVIDIA shapes. A group turns a TILE x TILE square in local memory, so that it both
// reads and writes along rows. Where WIDTH is more than 1, the rows on both sides are aligned to it.
// Example defines: T=uint WIDTH=4 GROUP=256 TILE=64
// Example defines: T=uint4 WIDTH=1 GROUP=64 TILE=32

#include <clkit/cl/typed_lanes.h>

#define VECTORS_ACROSS (TILE / WIDTH)
#define ROUNDS ((TILE * VECTORS_ACROSS + GROUP - 1) / GROUP)

// The column and row in the tile at which a work-item's vector starts.
CLKIT_INLINE uint2 place_in_tile(uint round) {
  const uint vector = round * GROUP + get_local_id(0);
  return (uint2)(vector % VECTORS_ACROSS * WIDTH, vector / VECTORS_ACROSS);
}

kernel CLKIT_GROUP(GROUP, 1) void transpose(global const T* restrict in, ulong in_offset,
                                            global T* restrict out, ulong out_offset, ulong rows,
                                            ulong columns) {
  local T tile[TILE][TILE + 1];  // the odd length spreads a column over all the banks
  // Groups that run together write the same rows, which memory likes better than reading them.
  const ulong top = (ulong)get_group_id(0) * TILE, left = (ulong)get_group_id(1) * TILE;
  const uint width = min((ulong)TILE, columns - left), height = min((ulong)TILE, rows - top);
  in += in_offset + (get_global_id(2) * rows + top) * columns + left;
  out += out_offset + (get_global_id(2) * columns + left) * rows + top;

  // Every load is under way before the first is needed.
  IndexedLanes held[ROUNDS];
#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    const uint2 at = place_in_tile(round);
    held[round].all =
        at.x < width && at.y < height ? *(global const Lanes*)(in + at.y * columns + at.x) : (Lanes)0;
  }
#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    const uint2 at = place_in_tile(round);
    if (at.y >= TILE) continue;
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) tile[at.y][at.x + i] = held[round].lane[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int round = 0; round < ROUNDS; ++round) {
    const uint2 at = place_in_tile(round);
    if (at.x >= height || at.y >= width) continue;
    IndexedLanes turned;
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) turned.lane[i] = tile[at.x + i][at.y];
    *(global Lanes*)(out + at.y * rows + at.x) = turned.all;
  }
}
