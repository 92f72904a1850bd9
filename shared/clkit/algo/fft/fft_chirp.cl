// The filter of Bluestein's algorithm. chirp.cpp has the formula.
// Interface: 3
// Example defines: T=float

#include <clkit/algo/fft/fft_complex.h>

// The chirp's conjugate, exp(pi i j^2 / n), for -n < j < outputs. The square is reduced as an integer,
// for a float would lose its low bits. `reciprocal` is 2^64 / 2n, rounded down.
kernel void make_filter(global Pair* filter, uint n, uint outputs, uint padded, ulong reciprocal) {
  const uint j = get_global_id(0);
  if (j >= padded) return;
  const uint distance = j < outputs ? j : padded - j;
  const ulong square = (ulong)distance * distance;
  const uint rest = square - mul_hi(square, reciprocal) * 2 * n;
  const uint step = rest < 2 * n ? rest : rest - 2 * n;
  filter[j] = distance < n ? to_pair(conjugate(root_of_unity(step, 2 * n))) : (Pair)0;
}
