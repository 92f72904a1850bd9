// A group reduces one piece with 16-byte loads, several of them in flight, and ends with shuffles.
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 PRODUCTS=1 GROUP=256 BYTES=256

#include "reduce.h"

#define PIECE (GROUP * ITEMS)
#define ALIGNED_VECTOR(address) (*(global const Vector*)(address))

kernel CLKIT_GROUP(GROUP, 1) void reduce_pieces(REDUCE_PARAMETERS) {
  local T warp_totals[GROUP / CLKIT_WARP];
  const ulong start = (ulong)get_group_id(0) * PIECE;
  const uint length = elements_from(start, PIECE, n), first = get_local_id(0) * LANES;
  a += a_offset + start;
  b += b_offset + start;

  // Both branches combine the same terms in the same order.
  Vector partial = clkit_identity();
  if (length == PIECE && is_aligned(a) && is_aligned(b)) {
#pragma unroll 8
    for (uint i = 0; i < PIECE; i += GROUP * LANES) {
      partial = combine_vectors(partial, TERM(ALIGNED_VECTOR(a + first + i), ALIGNED_VECTOR(b + first + i)));
    }
  } else {
#pragma unroll 4
    for (uint i = first; i < length; i += GROUP * LANES)
      partial = combine_vectors(partial, padded_terms(a, b, i, length));
  }

  T total;
  clkit_scan_warps(clkit_warp_reduce(fold_vector(partial)), &total, warp_totals);
  if (get_local_id(0) == 0) totals[totals_offset + get_group_id(0)] = total;
}
