// Attention through mma.sync, on Ampere and later. A group has 64 queries, 16 for each warp. A block of
// values arrives while the keys are being multiplied, and the next block of keys while the values are.
//
// Example defines: CLKIT_NVIDIA_SM=80 WIDTH=128 CAUSAL=1

#define BLOCK 64  // rows of q, k or v
#include "strip.h"

#define GROUP 128

// 8 more elements put the 8 rows that ldmatrix reads together in different banks.
typedef ushort Row[WIDTH + 8];

// Rows past the last become zeros.
CLKIT_INLINE void start_copy(local Row* block, global const half* matrix, uint first, uint rows) {
#pragma unroll
  for (uint done = 0; done < BLOCK; done += 8 * GROUP / WIDTH) {
    const uint row = done + 8 * (uint)get_local_id(0) / WIDTH, column = 8 * (uint)get_local_id(0) % WIDTH;
    clkit_cp_async(&block[row][column], matrix + (size_t)min(first + row, rows - 1) * WIDTH + column,
                   first + row < rows ? 16 : 0);
  }
  clkit_cp_async_commit();
}

// After this the copy has arrived, and nobody reads the other block any more.
CLKIT_INLINE void finish_copy(void) {
  CLKIT_CP_ASYNC_WAIT(0);
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel CLKIT_GROUP(GROUP, 1) void attend(uint queries, uint keys, global const half* q, global const half* k,
                                         global const half* v, global half* out) {
  local Row k_block[BLOCK] __attribute__((aligned(16))), v_block[BLOCK] __attribute__((aligned(16)));
  const uint tiles = (queries + BLOCK - 1) / BLOCK,
             first_query = (tiles - 1 - get_group_id(0) % tiles) * BLOCK;
  const size_t head = get_group_id(0) / tiles;
  q += head * queries * WIDTH, out += head * queries * WIDTH;
  k += head * keys * WIDTH, v += head * keys * WIDTH;
  const uint lane = clkit_lane(), lane_row = lane % 16, lane_column = lane / 16 * 8, top = 16 * clkit_warp();

  uint4 strip[WIDTH / 16];
  start_copy(v_block, q, first_query, queries);
  finish_copy();
  start_copy(k_block, k, 0, keys);
#pragma unroll
  for (int i = 0; i < WIDTH / 16; ++i)
    strip[i] = clkit_ldmatrix(&v_block[top + lane_row][16 * i + lane_column]);

  float results[RESULTS] = {0};
  Softmax softmax = new_softmax();
  const uint end = CAUSAL ? min(keys, first_query + BLOCK) : keys;
  for (uint first_key = 0; first_key < end; first_key += BLOCK) {
    const bool is_last = first_key + BLOCK >= end;
    finish_copy();
    start_copy(v_block, v, first_key, keys);
    float scores[SCORES] = {0};
#pragma unroll
    for (int i = 0; i < WIDTH / 16; ++i) {
#pragma unroll
      for (int j = 0; j < BLOCK / 16; ++j) {
        const uint4 columns = clkit_ldmatrix(&k_block[16 * j + lane_row][16 * i + lane_column]);
        clkit_mma_half(&scores[8 * j], strip[i], columns.even);
        clkit_mma_half(&scores[8 * j + 4], strip[i], columns.odd);
      }
    }

    finish_copy();
    if (!is_last) start_copy(k_block, k, first_key + BLOCK, keys);
    if (is_last) mask(scores, first_query + top, first_key, keys);
    shrink_rows(results, weigh(scores, &softmax));
    uint4 weights[BLOCK / 16];
    pack(weights, scores);
#pragma unroll
    for (int i = 0; i < BLOCK / 16; ++i) {
#pragma unroll
      for (int j = 0; j < WIDTH / 16; ++j) {
        const uint4 columns = clkit_ldmatrix_transposed(&v_block[16 * i + lane_row][16 * j + lane_column]);
        clkit_mma_half(&results[8 * j], weights[i], columns.lo);
        clkit_mma_half(&results[8 * j + 4], weights[i], columns.hi);
      }
    }
  }

  normalise(results, softmax);
#pragma unroll
  for (int i = 0; i < RESULTS; i += 2) {
    const size_t query = first_query + top + lane / 4 + 8 * row_of(i);
    global uint* pair = (global uint*)(out + query * WIDTH + lane % 4 * 2 + column_of(i));
    if (query < queries) *pair = clkit_pack_half2(results[i], results[i + 1]);
  }
}
