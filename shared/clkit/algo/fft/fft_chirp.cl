// The steps of Bluestein's algorithm between its transforms. chirp.cpp has the formula.
// The data are arrays of n x inner elements, and the work is done on arrays of padded x inner.
// Example defines: T=float

#include <clkit/algo/fft/fft_complex.h>

// exp(-pi i j^2 / n). The square is reduced as an integer, for a float would lose its low bits.
CLKIT_INLINE Complex chirp(ulong j, ulong n) { return root_of_unity(j * j % (2 * n), 2 * n); }

kernel void make_filter(global Pair* filter, ulong n, ulong padded) {
  const ulong j = get_global_id(0);
  if (j >= padded) return;
  const ulong distance = min(j, padded - j);
  filter[j] = distance < n ? to_pair(chirp(distance, n)) * (Pair)(1, -1) : (Pair)0;
}

kernel void chirp_and_pad(global const Pair* in, ulong in_offset, global Pair* work, ulong count, ulong n,
                          ulong padded, ulong inner, int inverse) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const ulong array = i / (padded * inner), within = i - array * padded * inner, j = within / inner;
  if (j < n) {
    const Pair point = in[in_offset + array * n * inner + within] * part_factors(1, inverse);
    work[i] = to_pair(times(from_pair(point), chirp(j, n)));
  } else {
    work[i] = 0;
  }
}

kernel void apply_filter(global Pair* work, ulong count, global const Pair* filter, ulong padded,
                         ulong inner) {
  const ulong i = get_global_id(0);
  if (i < count) work[i] = to_pair(times(from_pair(work[i]), from_pair(filter[i / inner & (padded - 1)])));
}

kernel void chirp_and_crop(global const Pair* work, global Pair* out, ulong out_offset, ulong count, ulong n,
                           ulong padded, ulong inner, int inverse, T scale) {
  const ulong i = get_global_id(0);
  if (i >= count) return;
  const ulong array = i / (n * inner), within = i - array * n * inner;
  const Complex point = times(from_pair(work[array * padded * inner + within]), chirp(within / inner, n));
  out[out_offset + i] = to_pair(point) * part_factors(scale, inverse);
}
