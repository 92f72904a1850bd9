// Hopper's own instructions. TMA fills local memory, and wgmma multiplies from there, so a and b pass
// through no register. A group computes 128 x 256 results: 64 rows for each of its two warpgroups.
// With STAGES=1 loading and multiplying take turns. With more, the loads run ahead.
//
// Example defines: CLKIT_NVIDIA_SM=90 STAGES=4

#include "sums.h"

#define TILE_M 128
#define TILE_N 256
#define TILE_K 64  // the 128 bytes that a box is wide

typedef struct {
  ushort a[TILE_M][TILE_K];           // one box
  ushort b[TILE_N / 64][TILE_K][64];  // four, side by side
} Stage;

// One warp describes the two matrices to TMA.
kernel CLKIT_GROUP(32, 1) void describe(uint m, uint n, uint k, global const half* a, global const half* b,
                                        global ClkitTensorMap* maps) {
  local ClkitTensorMap drafts[2];
  clkit_tma_describe(&maps[0], &drafts[0], (ClkitTensor){a, CLKIT_TMA_16_BITS, k, m, 1, 2ul * k, 0}, TILE_M);
  clkit_tma_describe(&maps[1], &drafts[1], (ClkitTensor){b, CLKIT_TMA_16_BITS, n, k, 1, 2ul * n, 0}, TILE_K);
}

CLKIT_INLINE void start_load(local Stage* stage, local ulong* loaded, global const ClkitTensorMap* maps,
                             uint depth) {
  const uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  clkit_mbarrier_expect(loaded, sizeof(Stage));
  clkit_tma_load(stage->a, &maps[0], depth, top, 0, loaded);
#pragma unroll
  for (int box = 0; box < TILE_N / 64; ++box)
    clkit_tma_load(stage->b[box], &maps[1], left + 64 * box, depth, 0, loaded);
}

kernel CLKIT_GROUP(256, 1) void multiply_wgmma(uint n, uint k, global const ClkitTensorMap* maps,
                                               global float* c) {
  local Stage stages[STAGES] __attribute__((aligned(1024)));
  local ulong loaded[STAGES];
  const bool loads = get_local_id(0) == 0;
  const uint steps = k / TILE_K, warpgroup = get_local_id(0) / CLKIT_WARPGROUP;

  if (loads) {
    clkit_tma_acquire(&maps[0]);
    clkit_tma_acquire(&maps[1]);
    for (uint step = 0; step < min(steps, (uint)STAGES); ++step) {
      clkit_mbarrier_init(&loaded[step], 1);
      start_load(&stages[step], &loaded[step], maps, step * TILE_K);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[TILE_N / 2] = {0};
#pragma unroll 1
  for (uint step = 0; step < steps; ++step) {
    local Stage* stage = &stages[step % STAGES];
    clkit_mbarrier_wait(&loaded[step % STAGES], step / STAGES);
    CLKIT_WGMMA_FENCE(sums);
#pragma unroll
    for (int depth = 0; depth < TILE_K; depth += 16) {
      CLKIT_WGMMA(half, TILE_N, sums, clkit_wgmma_operand(&stage->a[64 * warpgroup][depth]),
                  clkit_wgmma_operand(stage->b[0][depth]), 1, 0, 1);
    }
    clkit_wgmma_commit();
    CLKIT_WGMMA_WAIT(0, sums);

    barrier(CLK_LOCAL_MEM_FENCE);  // both warpgroups are done with this stage
    if (loads && step + STAGES < steps)
      start_load(stage, &loaded[step % STAGES], maps, (step + STAGES) * TILE_K);
  }
  store_sums(c, n, get_group_id(1) * TILE_M + 16 * clkit_warp(), get_group_id(0) * TILE_N, sums, TILE_N);
}
