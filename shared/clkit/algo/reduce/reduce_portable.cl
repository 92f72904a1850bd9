// A group reduces one piece. Neighbouring work-items read neighbouring elements.
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 PRODUCTS=1 GROUP=256 BYTES=128

#include "reduce.h"

#define PIECE (GROUP * ITEMS)

kernel CLKIT_GROUP(GROUP, 1) void reduce_pieces(REDUCE_PARAMETERS) {
  local T scratch[GROUP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n);
  a += a_offset + start;
  b += b_offset + start;

  T total = clkit_identity();
#pragma unroll 4
  for (uint i = get_local_id(0); i < length; i += GROUP) total = clkit_combine(total, TERM(a[i], b[i]));
  total = clkit_group_reduce(total, scratch);
  if (get_local_id(0) == 0) totals[totals_offset + get_group_id(0)] = total;
}
