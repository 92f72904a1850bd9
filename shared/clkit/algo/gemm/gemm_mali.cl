// A product for Mali, whose local memory is ordinary memory: nothing is staged, and the caches do
// the sharing. Each work-item keeps ITEM_M rows of four sums, as vectors. That suits small products elsewhere
// too.
//
// Interface: 2
// Example defines: T=float TRANSPOSE_A=0 TRANSPOSE_B=0 GROUP=64 LANES_N=8 ITEM_M=4 ITEM_N=4

#include <clkit/algo/gemm/operands.h>

#define ITEMS_N (GROUP < LANES_N ? GROUP : LANES_N)
#define ITEMS_M (GROUP / ITEMS_N)

typedef CLKIT_JOIN(T, 4) Four;

// Four elements that are `step` apart. Only the first `count` exist; the last of those repeats.
CLKIT_INLINE Four load_four(global const T* first, size_t step, uint count) {
  if (step == 1 && count >= 4) return vload4(0, first);
  const uint last = count - 1;
  return (Four)(first[0], first[min(1u, last) * step], first[min(2u, last) * step],
                first[min(3u, last) * step]);
}

kernel CLKIT_GROUP(GROUP, 1) void multiply(Problem p, T alpha, T beta, global const T* a, global const T* b,
                                           global T* c) {
  const uint a_leading = p.a.leading, b_leading = p.b.leading, c_leading = p.c.leading;
  const Tile tile = tile_at(p, get_group_id(0), ITEMS_M * ITEM_M, ITEMS_N * 4, 1);
  const uint id = get_local_id(0), top = tile.top + id / ITEMS_N * ITEM_M,
             left = tile.left + id % ITEMS_N * 4;
  if (top >= p.m || left >= p.n) return;
  a += start_of(p.a, tile.matrix) + A_INDEX(top, 0);
  b += start_of(p.b, tile.matrix) + B_INDEX(0, left);
  c += start_of(p.c, tile.matrix) + (size_t)top * c_leading + left;

  // Rows past the edge repeat the last one, and are not stored.
  const uint last_row = p.m - top - 1, columns = p.n - left;
  Four sums[ITEM_M] = {0};
  uint depth = 0;
  for (; depth + 4 <= p.k; depth += 4, a += A_INDEX(0, 4)) {
    Four from_b[4];
#pragma unroll
    for (uint step = 0; step < 4; ++step, b += B_INDEX(1, 0))
      from_b[step] = load_four(b, B_INDEX(0, 1), columns);
#pragma unroll
    for (uint i = 0; i < ITEM_M; ++i) {
      const Four from_a = load_four(a + A_INDEX(min(i, last_row), 0), A_INDEX(0, 1), 4);
      sums[i] += from_a.x * from_b[0] + from_a.y * from_b[1] + from_a.z * from_b[2] + from_a.w * from_b[3];
    }
  }
  for (; depth < p.k; ++depth, a += A_INDEX(0, 1), b += B_INDEX(1, 0)) {
    const Four from_b = load_four(b, B_INDEX(0, 1), columns);
#pragma unroll
    for (uint i = 0; i < ITEM_M; ++i) sums[i] += a[A_INDEX(min(i, last_row), 0)] * from_b;
  }

#pragma unroll
  for (uint i = 0; i < ITEM_M; ++i, c += c_leading) {
    if (i > last_row) continue;
    store_result(c, sums[i].x, alpha, beta);
    if (columns > 1) store_result(c + 1, sums[i].y, alpha, beta);
    if (columns > 2) store_result(c + 2, sums[i].z, alpha, beta);
    if (columns > 3) store_result(c + 3, sums[i].w, alpha, beta);
  }
}
