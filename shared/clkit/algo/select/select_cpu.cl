// A group is one work-item with a long piece. No branch depends on the predicate, so none is mispredicted.
// Example defines: T=float T_BYTES=4 PREDICATE=x>0 GROUP=1 BYTES=65536

#include "select.h"

kernel CLKIT_GROUP(1, 1) void count_kept(INPUT_PARAMETERS, global ulong* counts) {
  const size_t start = get_group_id(0) * PIECE, end = start + elements_from(start, PIECE, n);
  uint kept = 0;
  for (size_t i = start; i < end; ++i) kept += keeps(in[in_offset + i], i);
  counts[get_group_id(0)] = kept;
}

kernel CLKIT_GROUP(1, 1) void copy_kept(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global const ulong* ends) {
  (void)n;
  const size_t piece = get_group_id(0), end = ends[piece];
  in += in_offset;
  out += out_offset;

  // Every element is written, and the next overwrites it unless it is kept. Stopping at the last
  // that is kept leaves the next piece's places alone.
  for (size_t i = piece * PIECE, place = kept_before(piece, ends); place < end; ++i) {
    const T x = in[i];
    out[place] = x;
    place += keeps(x, i);
  }
  if (piece == get_num_groups(0) - 1) count[count_offset] = end;
}
