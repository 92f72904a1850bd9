// One pass: a group scans its piece, and learns what comes before by look-back. The piece waits in
// local memory, which holds enough to keep the memory busy meanwhile. Each warp has a part of its
// own, in which each lane scans a run.
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 GROUP=256 BYTES=112 AHEAD=64
// Example defines: CLKIT_NVIDIA_SM=70 CLKIT_VALUE=long CLKIT_VALUE_BYTES=8 GROUP=256 BYTES=112 AHEAD=64

#include <clkit/cl/cp_async.h>
#include <clkit/cl/lookback.h>

#include "scan.h"

#define PIECE (GROUP * ITEMS)
#define PART (CLKIT_WARP * ITEMS)
#define RUN (ITEMS / LANES)  // in vectors; if odd, the lanes' runs start in different banks

CLKIT_INLINE void load_part(local Vector* part, global const T* in, uint length) {
  if (length == PART && is_aligned(in)) {
#pragma unroll
    for (uint row = 0; row < RUN; ++row) {
      const uint i = row * CLKIT_WARP + clkit_lane();
#if CLKIT_NVIDIA_SM >= 80
      clkit_cp_async(part + i, in + i * LANES, sizeof(Vector));
#else
      part[i] = ((global const Vector*)in)[i];
#endif
    }
#if CLKIT_NVIDIA_SM >= 80
    clkit_cp_async_commit();
    CLKIT_CP_ASYNC_WAIT(0);
#endif
  } else {
#pragma unroll 8
    for (uint i = clkit_lane(); i < PART; i += CLKIT_WARP)
      ((local T*)part)[i] = i < length ? in[i] : clkit_identity();
  }
  clkit_warp_barrier();
}

CLKIT_INLINE void store_part(local const Vector* part, global T* out, uint length) {
  clkit_warp_barrier();
  if (length == PART && is_aligned(out)) {
#pragma unroll
    for (uint row = 0; row < RUN; ++row) {
      const uint i = row * CLKIT_WARP + clkit_lane();
      ((global Vector*)out)[i] = part[i];
    }
  } else {
#pragma unroll 4
    for (uint i = clkit_lane(); i < length; i += CLKIT_WARP) out[i] = ((local const T*)part)[i];
  }
}

kernel CLKIT_GROUP(GROUP, 1) void scan_pieces(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global ulong* states) {
  local Vector staged[GROUP * RUN];
  local T scratch[GROUP / CLKIT_WARP + 1];
  local uint ticket;
  const uint piece = clkit_take_tile(states, &ticket);
  if (AHEAD) prefetch_piece(in + in_offset, n * sizeof(T), piece + AHEAD, PIECE * sizeof(T));
  const ulong start = (ulong)piece * PIECE + clkit_warp() * PART;
  const uint length = elements_from(start, PART, n);
  local Vector* part = staged + clkit_warp() * CLKIT_WARP * RUN;
  local Vector* run = part + clkit_lane() * RUN;
  load_part(part, in + in_offset + start, length);

  T run_total = clkit_identity(), part_total;
#pragma unroll
  for (uint i = 0; i < RUN; ++i) run_total = clkit_combine(run_total, fold_vector(run[i]));
  T running = clkit_warp_exclusive_scan(run_total, &part_total);
  const T carry = clkit_scan_all_warps(states, piece, part_total, scratch);
#pragma unroll
  for (uint i = 0; i < RUN; ++i) run[i] = combine_vectors(carry, advance_lanes(&running, run[i], inclusive));
  store_part(part, out + out_offset + start, length);
}
