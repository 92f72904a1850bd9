// Each work-item reduces 128-bit vectors to a total of its own, with no local memory and no barrier.
// Neighbouring work-items read neighbouring vectors.
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 PRODUCTS=1 GROUP=64 BYTES=256

#include "reduce.h"

kernel CLKIT_GROUP(GROUP, 1) void reduce_pieces(REDUCE_PARAMETERS) {
  const size_t pieces = n == 0 ? 1 : (n - 1) / ITEMS + 1;
  if (get_global_id(0) >= pieces) return;
  a += a_offset;
  b += b_offset;

  Vector partial = clkit_identity();
  size_t i = get_global_id(0) * LANES;
  for (; i + LANES <= n; i += pieces * LANES) {
    partial = combine_vectors(partial, TERM(LOAD_VECTOR(a + i), LOAD_VECTOR(b + i)));
  }
  totals[totals_offset + get_global_id(0)] = fold_vector(combine_vectors(partial, padded_terms(a, b, i, n)));
}
