// A group is one work-item, which reduces a long piece. It reads several parts of the piece at once:
// their sums do not wait for each other, and the core prefetches for each.
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 PRODUCTS=1 GROUP=1 BYTES=65536 STREAMS=4

#include "reduce.h"

kernel CLKIT_GROUP(1, 1) void reduce_pieces(REDUCE_PARAMETERS) {
  const size_t start = get_group_id(0) * ITEMS;
  const uint length = elements_from(start, ITEMS, n), part = length / (STREAMS * LANES) * LANES;
  a += a_offset + start;
  b += b_offset + start;

  Vector partials[STREAMS];
#pragma unroll
  for (uint stream = 0; stream < STREAMS; ++stream) partials[stream] = clkit_identity();
  for (size_t i = 0; i < part; i += LANES) {
#pragma unroll
    for (size_t stream = 0; stream < STREAMS; ++stream) {
      const size_t at = stream * part + i;
      partials[stream] = combine_vectors(partials[stream], TERM(LOAD_VECTOR(a + at), LOAD_VECTOR(b + at)));
    }
  }

#pragma unroll
  for (uint stream = 1; stream < STREAMS; ++stream)
    partials[0] = combine_vectors(partials[0], partials[stream]);
  T total = fold_vector(partials[0]);
  for (uint i = STREAMS * part; i < length; ++i) total = clkit_combine(total, TERM(a[i], b[i]));
  totals[totals_offset + get_group_id(0)] = total;
}
