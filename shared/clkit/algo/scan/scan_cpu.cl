// A group is one work-item, which scans a long piece, a vector at a time. Only one operation for
// each vector waits for the vector before it.
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 GROUP=1 BYTES=65536 STREAM_MIB=16
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=long CLKIT_VALUE_BYTES=8 GROUP=1 BYTES=65536 STREAM_MIB=16

#include "scan.h"

#define READ_AHEAD (32 * LANES)

/// Moves the lanes up by `distance`, and fills the first with the identity.
CLKIT_INLINE Vector shift_lanes(Vector vector, int distance) {
  Vector shifted = clkit_identity();
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
    if (lane >= distance) shifted[lane] = vector[lane - distance];
  }
  return shifted;
}

CLKIT_INLINE Vector inclusive_lanes(Vector vector) {
#pragma unroll
  for (int distance = 1; distance < LANES; distance *= 2)
    vector = combine_vectors(shift_lanes(vector, distance), vector);
  return vector;
}

kernel CLKIT_GROUP(1, 1) void total_pieces(INPUT_PARAMETERS, global T* totals) {
  const size_t start = get_group_id(0) * ITEMS;
  const uint length = start + ITEMS < n ? ITEMS : 0;  // no piece needs the total of the last
  in += in_offset + start;

  Vector partial = clkit_identity();
  for (size_t i = 0; i < length; i += LANES) {
    // The built-in operators are commutative. A user's must meet the elements in their order.
    const Vector values = LOAD_VECTOR(in + i);
    clkit_prefetch(in + i + READ_AHEAD);
    partial = combine_vectors(partial, CLKIT_COMBINES_VECTORS ? values : inclusive_lanes(values));
  }
  totals[get_group_id(0)] = CLKIT_COMBINES_VECTORS ? fold_vector(partial) : partial[LANES - 1];
}

kernel CLKIT_GROUP(1, 1) void scan_pieces(INPUT_PARAMETERS, OUTPUT_PARAMETERS, global const T* carries) {
  const size_t start = get_group_id(0) * ITEMS;
  const uint length = elements_from(start, ITEMS, n);
  in += in_offset + start;
  out += out_offset + start;

  // An output too large for the cache is written past it, which saves reading its old contents.
  const bool streams = in != out && is_aligned(out) && n * sizeof(T) >= (ulong)STREAM_MIB << 20;

  // Sums start afresh in each piece, which keeps floats accurate.
  const T carry = carry_into(get_group_id(0), carries);
  Vector running = clkit_identity();
  size_t i = 0;
  for (; i + LANES <= length; i += LANES) {
    const Vector sums = inclusive_lanes(LOAD_VECTOR(in + i));
    const Vector result =
        combine_vectors(carry, combine_vectors(running, inclusive ? sums : shift_lanes(sums, 1)));
    clkit_prefetch(in + i + READ_AHEAD);
    if (streams) {
      CLKIT_STORE_STREAMING((global Vector*)(out + i), result);
    } else {
      STORE_VECTOR(result, out + i);
    }
    running = combine_vectors(running, sums[LANES - 1]);
  }
  T rest = clkit_combine(carry, running.s0);
  for (; i < length; ++i) out[i] = advance(&rest, in[i], inclusive);
  clkit_finish_streaming();
}
