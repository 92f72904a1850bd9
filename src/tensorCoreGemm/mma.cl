// Tensor cores through mma.sync, on Ampere and later.
//
// Example defines: CLKIT_NVIDIA_SM=80

#include "sums.h"

// Two elements of a column, in one word.
CLKIT_INLINE uint pair_down(global const half* first, size_t row_length) {
  global const ushort* bits = (global const ushort*)first;
  return upsample(bits[row_length], bits[0]);
}

// A warp computes 64 x 32 results, as 4 x 4 blocks of 16 x 8. Each lane fetches its own part of the
// operands from global memory, as <clkit/cl/nvidia/mma.h> lays them out.
kernel CLKIT_GROUP(128, 1) void multiply_mma(uint n, uint k, global const half* a, global const half* b,
                                             global float* c) {
  const size_t top = get_group_id(1) * 64, left = get_global_id(0) / 32 * 32;
  const size_t g = clkit_lane() / 4, t = clkit_lane() % 4;

  float sums[4][16] = {{0}};
  for (size_t depth = 2 * t; depth < k; depth += 16) {
    uint4 rows[4];
    uint2 columns[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      global const uint* upper = (global const uint*)(a + (top + 16 * i + g) * k + depth);
      global const uint* lower = (global const uint*)(a + (top + 16 * i + g + 8) * k + depth);
      global const half* column = b + left + 8 * i + g;
      rows[i] = (uint4)(upper[0], lower[0], upper[4], lower[4]);
      columns[i] = (uint2)(pair_down(column + depth * n, n), pair_down(column + (depth + 8) * n, n));
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) clkit_mma_half(&sums[i / 4][i % 4 * 4], rows[i / 4], columns[i % 4]);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) store_sums(c, n, top + 16 * i, left, sums[i], 32);
}

#define TILE 128
#define TILE_K 32
#define BLOCK 64  // the side of one warp's part of the tile

// 8 more elements in each row put the 8 rows that ldmatrix reads together in different banks.
typedef struct {
  ushort a[TILE][TILE_K + 8], b[TILE_K][TILE + 8];
} Stage;

CLKIT_INLINE void start_copy(local Stage* stage, global const half* a, global const half* b, size_t n,
                             size_t k) {
#pragma unroll
  for (uint first = 0; first < TILE * TILE_K; first += 8 * 128) {
    const uint i = first + 8 * get_local_id(0);
    clkit_cp_async(&stage->a[i / TILE_K][i % TILE_K], a + i / TILE_K * k + i % TILE_K, 16);
    clkit_cp_async(&stage->b[i / TILE][i % TILE], b + i / TILE * n + i % TILE, 16);
  }
  clkit_cp_async_commit();
}

// A group computes 128 x 128 results. While it multiplies one stage in local memory, the next arrives.
kernel CLKIT_GROUP(128, 1) void multiply_staged(uint n, uint k, global const half* a, global const half* b,
                                                global float* c) {
  local Stage stages[2] __attribute__((aligned(16)));
  const size_t top = get_group_id(1) * TILE, left = get_group_id(0) * TILE;
  const uint warp_top = clkit_warp() / 2 * BLOCK, warp_left = clkit_warp() % 2 * BLOCK;
  const uint lane_row = clkit_lane() % 16, lane_column = clkit_lane() / 16 * 8;

  float sums[BLOCK / 16][BLOCK / 2] = {{0}};
  start_copy(&stages[0], a + top * k, b + left, n, k);
  for (uint done = 0; done < k / TILE_K; ++done) {
    CLKIT_CP_ASYNC_WAIT(0);
    barrier(CLK_LOCAL_MEM_FENCE);  // this stage has arrived, and nobody reads the other any more
    const size_t next = (done + 1) * TILE_K;
    if (next < k) start_copy(&stages[1 - done % 2], a + top * k + next, b + next * n + left, n, k);

    local const Stage* stage = &stages[done % 2];
#pragma unroll
    for (int depth = 0; depth < TILE_K; depth += 16) {
      uint4 rows[BLOCK / 16], columns[BLOCK / 16];
#pragma unroll
      for (int i = 0; i < BLOCK / 16; ++i) {
        rows[i] = clkit_ldmatrix(&stage->a[warp_top + 16 * i + lane_row][depth + lane_column]);
        columns[i] = clkit_ldmatrix_transposed(&stage->b[depth + lane_row][warp_left + 16 * i + lane_column]);
      }
#pragma unroll
      for (int i = 0; i < BLOCK / 16; ++i) {
#pragma unroll
        for (int j = 0; j < BLOCK / 16; ++j) {
          clkit_mma_half(&sums[i][8 * j], rows[i], columns[j].lo);
          clkit_mma_half(&sums[i][8 * j + 4], rows[i], columns[j].hi);
        }
      }
    }
  }
#pragma unroll
  for (int i = 0; i < BLOCK / 16; ++i)
    store_sums(c, n, top + warp_top + 16 * i, left + warp_left, sums[i], BLOCK);
}
