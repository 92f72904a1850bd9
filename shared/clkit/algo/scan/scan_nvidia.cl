// One pass: a group scans its tile, and learns what comes before by look-back. The tile waits in
// local memory, which holds enough to keep the memory busy meanwhile. Each warp has a part of its
// own, in which each lane scans a run.
// Interface: 3
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_LANES=4 GROUP=256 BYTES=112 AHEAD=64
// Example defines: CLKIT_NVIDIA_SM=70 CLKIT_VALUE=long CLKIT_VALUE_BYTES=8 CLKIT_LANES=2 GROUP=256 BYTES=112 AHEAD=64

#define CLKIT_REUSED_STATES 1

#include <clkit/array/operator.h>
#include <clkit/cl/nvidia/cp_async.h>
#include <clkit/cl/nvidia/lookback.h>
#include <clkit/cl/tiles.h>

#define ITEMS (BYTES / CLKIT_VALUE_BYTES)
#define TILE (GROUP * ITEMS)
#define PART (CLKIT_WARP * ITEMS)
#define RUN (ITEMS / CLKIT_LANES)  // in vectors; if odd, the lanes' runs start in different banks

CLKIT_INLINE void load_part(local Values* part, global const Value* in, uint length) {
  if (length == PART && clkit_is_aligned(in)) {
#pragma unroll
    for (uint row = 0; row < RUN; ++row) {
      const uint i = row * CLKIT_WARP + clkit_lane();
#if CLKIT_NVIDIA_SM >= 80
      clkit_cp_async(part + i, in + i * CLKIT_LANES, sizeof(Values));
#else
      part[i] = ((global const Values*)in)[i];
#endif
    }
#if CLKIT_NVIDIA_SM >= 80
    clkit_cp_async_commit();
    CLKIT_CP_ASYNC_WAIT(0);
#endif
  } else {
#pragma unroll 8
    for (uint i = clkit_lane(); i < PART; i += CLKIT_WARP)
      ((local Value*)part)[i] = i < length ? in[i] : clkit_identity();
  }
  clkit_warp_barrier();
}

CLKIT_INLINE void store_part(local const Values* part, global Value* out, uint length) {
  clkit_warp_barrier();
  if (length == PART && clkit_is_aligned(out)) {
#pragma unroll
    for (uint row = 0; row < RUN; ++row) {
      const uint i = row * CLKIT_WARP + clkit_lane();
      ((global Values*)out)[i] = part[i];
    }
  } else {
#pragma unroll 4
    for (uint i = clkit_lane(); i < length; i += CLKIT_WARP) out[i] = ((local const Value*)part)[i];
  }
}

kernel CLKIT_GROUP(GROUP, 1) void scan_tiles(global const Value* in, ulong in_offset, ulong n,
                                             global Value* out, ulong out_offset, uint inclusive,
                                             global ulong* states) {
  local Values staged[GROUP * RUN];
  local Value scratch[GROUP / CLKIT_WARP + 1];
  local uint ticket;
  const uint tile = clkit_take_tile(states, &ticket);
  if (AHEAD) clkit_prefetch_tile(in + in_offset, n * sizeof(Value), tile + AHEAD, TILE * sizeof(Value));
  const ulong start = (ulong)tile * TILE + clkit_warp() * PART;
  const uint length = clkit_tile_length(start, PART, n);
  local Values* part = staged + clkit_warp() * CLKIT_WARP * RUN;
  local Values* run = part + clkit_lane() * RUN;
  load_part(part, in + in_offset + start, length);

  Value run_total = clkit_identity(), part_total;
#pragma unroll
  for (uint i = 0; i < RUN; ++i) run_total = clkit_combine(run_total, fold_lanes(run[i]));
  Value running = clkit_warp_exclusive_scan(run_total, &part_total);
  const Value carry = clkit_scan_all_warps(states, tile, part_total, scratch);
#pragma unroll
  for (uint i = 0; i < RUN; ++i) run[i] = combine_lanes(carry, advance_lanes(&running, run[i], inclusive));
  store_part(part, out + out_offset + start, length);
}
