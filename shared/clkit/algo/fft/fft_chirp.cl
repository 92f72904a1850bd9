// The steps of Bluestein's algorithm between its transforms. chirp.cpp has the formula.
// The data are arrays of n x inner elements, and the work is done on arrays of padded x inner. The
// range's second dimension counts the arrays.
// Example defines: T=float

#include <clkit/algo/fft/fft_complex.h>

// The chirp's conjugate, exp(pi i j^2 / n), on both sides of 0. The square is reduced as an integer,
// for a float would lose its low bits. `reciprocal` is 2^64 / 2n, rounded down.
kernel void make_filter(global Pair* filter, uint n, uint padded, ulong reciprocal) {
  const uint j = get_global_id(0);
  if (j >= padded) return;
  const uint distance = min(j, padded - j);
  const ulong square = (ulong)distance * distance;
  const uint rest = square - mul_hi(square, reciprocal) * 2 * n;
  const uint step = rest < 2 * n ? rest : rest - 2 * n;
  filter[j] = distance < n ? to_pair(conjugate(root_of_unity(step, 2 * n))) : (Pair)0;
}

CLKIT_INLINE Pair chirped(Pair point, Pair filter) {
  return to_pair(times(from_pair(point), conjugate(from_pair(filter))));
}

kernel void chirp_and_pad(global const Pair* in, ulong in_offset, global Pair* work,
                          global const Pair* filter, uint n, uint padded, uint inner, int inverse) {
  const uint i = get_global_id(0);
  if (i >= padded * inner) return;
  in += in_offset + get_global_id(1) * n * inner;
  work += get_global_id(1) * padded * inner;
  work[i] = i < n * inner ? chirped(in[i] * part_factors(1, inverse), filter[i / inner]) : (Pair)0;
}

kernel void apply_filter(global Pair* work, global const Pair* filter_spectrum, uint padded, uint inner) {
  const uint i = get_global_id(0);
  work += get_global_id(1) * padded * inner;
  if (i < padded * inner) work[i] = to_pair(times(from_pair(work[i]), from_pair(filter_spectrum[i / inner])));
}

kernel void chirp_and_crop(global const Pair* work, global Pair* out, ulong out_offset,
                           global const Pair* filter, uint n, uint padded, uint inner, int inverse, T scale) {
  const uint i = get_global_id(0);
  work += get_global_id(1) * padded * inner;
  out += out_offset + get_global_id(1) * n * inner;
  if (i < n * inner) out[i] = chirped(work[i], filter[i / inner]) * part_factors(scale, inverse);
}
