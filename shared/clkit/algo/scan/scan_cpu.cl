// A group is one work-item, which scans a long piece, a vector at a time. Only one operation for
// each vector waits for the vector before it.
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=float CLKIT_VALUE_BYTES=4 CLKIT_COMBINES_VECTORS=1 GROUP=1 BYTES=65536 STREAM_MIB=16
// Example defines: CLKIT_CPU=1 CLKIT_VALUE=long CLKIT_VALUE_BYTES=8 CLKIT_COMBINES_VECTORS=0 GROUP=1 BYTES=65536 STREAM_MIB=16

#include "scan.h"

#define READ_AHEAD (32 * LANES)

// SHIFT_n moves the lanes up by n, and takes the first n from the end of another vector.
#if LANES == 16
#define LAST_LANE(vector) (vector).sf
#define SHIFT_1(v, fill) (Vector)(fill.sf, v.lo, v.s89ab, v.scde)
#define SHIFT_2(v, fill) (Vector)(fill.sef, v.lo, v.s89ab, v.scd)
#define SHIFT_4(v, fill) (Vector)(fill.scdef, v.lo, v.s89ab)
#else
#define LAST_LANE(vector) (vector).s7
#define SHIFT_1(v, fill) (Vector)(fill.s7, v.lo, v.s456)
#define SHIFT_2(v, fill) (Vector)(fill.s67, v.lo, v.s45)
#define SHIFT_4(v, fill) (Vector)(fill.hi, v.lo)
#endif

/// The identity, hidden from the compiler. It would shift in known zeros with AVX-512's "expand", which
/// on AMD's cores waits for the last value of the register that it overwrites.
CLKIT_INLINE Vector hidden_identity(void) {
  const volatile Vector none = clkit_identity();
  return none;
}

CLKIT_INLINE Vector inclusive_lanes(Vector sums, Vector none) {
  sums = combine_vectors(SHIFT_1(sums, none), sums);
  sums = combine_vectors(SHIFT_2(sums, none), sums);
  sums = combine_vectors(SHIFT_4(sums, none), sums);
#if LANES == 16
  sums = combine_vectors((Vector)(none.hi, sums.lo), sums);
#endif
  return sums;
}

kernel CLKIT_GROUP(1, 1) void total_pieces(INPUT_PARAMETERS, global T* totals) {
  const size_t start = get_group_id(0) * ITEMS;
  const uint length = start + ITEMS < n ? ITEMS : 0;  // no piece needs the total of the last
  in += in_offset + start;

  const Vector none = hidden_identity();
  Vector partial = none;
  for (size_t i = 0; i < length; i += LANES) {
    // The built-in operators are commutative. A user's must meet the elements in their order.
    const Vector values = LOAD_VECTOR(in + i);
    clkit_prefetch(in + i + READ_AHEAD);
    partial = combine_vectors(partial, CLKIT_COMBINES_VECTORS ? values : inclusive_lanes(values, none));
  }
  totals[get_group_id(0)] = CLKIT_COMBINES_VECTORS ? fold_vector(partial) : LAST_LANE(partial);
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
  const Vector none = hidden_identity();
  Vector running = none;
  size_t i = 0;
  for (; i + LANES <= length; i += LANES) {
    const Vector sums = inclusive_lanes(LOAD_VECTOR(in + i), none);
    const Vector result =
        combine_vectors(carry, combine_vectors(running, inclusive ? sums : SHIFT_1(sums, none)));
    clkit_prefetch(in + i + READ_AHEAD);
    if (streams) {
      CLKIT_STORE_STREAMING((global Vector*)(out + i), result);
    } else {
      STORE_VECTOR(result, out + i);
    }
    running = combine_vectors(running, LAST_LANE(sums));
  }
  T rest = clkit_combine(carry, running.s0);
  for (; i < length; ++i) out[i] = advance(&rest, in[i], inclusive);
  clkit_finish_streaming();
}
