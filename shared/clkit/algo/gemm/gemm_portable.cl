// A product for any device. A group stages tiles of a and b in local memory, and each work-item
// keeps ITEM_M x ITEM_N sums in registers.
//
// Interface: 2
// Example defines: T=float TRANSPOSE_A=0 TRANSPOSE_B=1 GROUP=256 LANES_N=16 ITEM_M=4 ITEM_N=4 TILE_K=16

#include <clkit/algo/gemm/operands.h>

#define ITEMS_N (GROUP < LANES_N ? GROUP : LANES_N)
#define ITEMS_M (GROUP / ITEMS_N)
#define TILE_M (ITEMS_M * ITEM_M)
#define TILE_N (ITEMS_N * ITEM_N)

kernel CLKIT_GROUP(GROUP, 1) void multiply(Problem p, T alpha, T beta, global const T* a, global const T* b,
                                           global T* c) {
  // The odd pitch keeps a transposing write off a single bank.
  local T a_tile[TILE_K][TILE_M + 1], b_tile[TILE_K][TILE_N + 1];

  const uint id = get_local_id(0), item_m = id / ITEMS_N, item_n = id % ITEMS_N;
  const uint a_leading = p.a.leading, b_leading = p.b.leading, c_leading = p.c.leading;
  const Tile tile = tile_at(p, get_group_id(0), TILE_M, TILE_N, 1);
  const uint rows = p.m - tile.top, columns = p.n - tile.left;
  a += start_of(p.a, tile.matrix) + A_INDEX(tile.top, 0);
  b += start_of(p.b, tile.matrix) + B_INDEX(0, tile.left);
  c += start_of(p.c, tile.matrix) + (size_t)tile.top * c_leading + tile.left;

  T sums[ITEM_M][ITEM_N] = {{0}};
  for (uint start = 0; start < p.k; start += TILE_K) {
    // Neighbouring work-items read neighbouring addresses, whichever way the matrix is stored.
    for (uint i = id; i < TILE_M * TILE_K; i += GROUP) {
      const uint row = TRANSPOSE_A ? i % TILE_M : i / TILE_K, depth = TRANSPOSE_A ? i / TILE_M : i % TILE_K;
      a_tile[depth][row] = row < rows && start + depth < p.k ? a[A_INDEX(row, start + depth)] : 0;
    }
    for (uint i = id; i < TILE_N * TILE_K; i += GROUP) {
      const uint column = TRANSPOSE_B ? i / TILE_K : i % TILE_N,
                 depth = TRANSPOSE_B ? i % TILE_K : i / TILE_N;
      b_tile[depth][column] = column < columns && start + depth < p.k ? b[B_INDEX(start + depth, column)] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint depth = 0; depth < TILE_K; ++depth) {
#pragma unroll
      for (uint i = 0; i < ITEM_M; ++i) {
#pragma unroll
        for (uint j = 0; j < ITEM_N; ++j) {
          sums[i][j] += a_tile[depth][i * ITEMS_M + item_m] * b_tile[depth][j * ITEMS_N + item_n];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (uint i = 0; i < ITEM_M * ITEM_N; ++i) {
    const uint row = i / ITEM_N * ITEMS_M + item_m, column = i % ITEM_N * ITEMS_N + item_n;
    if (row < rows && column < columns) {
      store_result(c + (size_t)row * c_leading + column, sums[i / ITEM_N][i % ITEM_N], alpha, beta);
    }
  }
}
