// Each work-item scans a short piece of its own in 128-bit vectors, with no local memory and no barrier.
// Example defines: CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 GROUP=64 BYTES=128

#include "scan.h"

kernel CLKIT_GROUP(GROUP, 1) void total_pieces(INPUT_PARAMETERS, global T* totals) {
  const size_t start = get_global_id(0) * ITEMS;
  if (start >= n) return;
  const uint length = start + ITEMS < n ? ITEMS : 0;  // no piece needs the total of the last
  in += in_offset + start;

  T total = clkit_identity();
  for (uint i = 0; i < length; i += LANES) total = clkit_combine(total, fold_vector(LOAD_VECTOR(in + i)));
  totals[get_global_id(0)] = total;
}

kernel CLKIT_GROUP(GROUP, 1) void scan_pieces(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global const T* carries) {
  const size_t start = get_global_id(0) * ITEMS;
  const uint length = elements_from(start, ITEMS, n);
  if (length == 0) return;
  in += in_offset + start;
  out += out_offset + start;

  T running = carry_into(get_global_id(0), carries);
  uint i = 0;
  for (; i + LANES <= length; i += LANES)
    STORE_VECTOR(advance_lanes(&running, LOAD_VECTOR(in + i), inclusive), out + i);
  for (; i < length; ++i) out[i] = advance(&running, in[i], inclusive);
}
