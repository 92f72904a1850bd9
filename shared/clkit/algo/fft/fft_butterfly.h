// Short forward transforms in registers. `radix` must be a constant where they are called: then every
// loop unrolls, and every choice and table look-up is made by the compiler.
#pragma once

#include <clkit/algo/fft/fft_complex.h>

#define LARGEST_RADIX 32

// cos(2 pi k / 32), through a quarter turn.
constant T cosines_of_32nds[] = {1,
                                 REAL(0.98078528040323045),
                                 REAL(0.92387953251128676),
                                 REAL(0.83146961230254524),
                                 REAL(0.70710678118654752),
                                 REAL(0.55557023301960222),
                                 REAL(0.38268343236508977),
                                 REAL(0.19509032201612827),
                                 0};

// The cosine and sine of 2 pi k / p for k from 1 to p / 2, for each odd prime p.
constant T prime_roots[][2] = {
    // 3
    {REAL(-0.50000000000000000), REAL(0.86602540378443865)},
    // 5
    {REAL(0.30901699437494742), REAL(0.95105651629515357)},
    {REAL(-0.80901699437494742), REAL(0.58778525229247313)},
    // 7
    {REAL(0.62348980185873353), REAL(0.78183148246802981)},
    {REAL(-0.22252093395631440), REAL(0.97492791218182361)},
    {REAL(-0.90096886790241913), REAL(0.43388373911755812)},
    // 11
    {REAL(0.84125353283118117), REAL(0.54064081745559758)},
    {REAL(0.41541501300188643), REAL(0.90963199535451837)},
    {REAL(-0.14231483827328514), REAL(0.98982144188093273)},
    {REAL(-0.65486073394528506), REAL(0.75574957435425828)},
    {REAL(-0.95949297361449739), REAL(0.28173255684142970)},
    // 13
    {REAL(0.88545602565320990), REAL(0.46472317204376855)},
    {REAL(0.56806474673115580), REAL(0.82298386589365639)},
    {REAL(0.12053668025532305), REAL(0.99270887409805399)},
    {REAL(-0.35460488704253563), REAL(0.93501624268541482)},
    {REAL(-0.74851074817110110), REAL(0.66312265824079520)},
    {REAL(-0.97094181742605203), REAL(0.23931566428755777)},
};

// z * exp(-2 pi i k / 32), for k below 16.
CLKIT_INLINE Complex turn_by_32nds(Complex z, int k) {
  if (k >= 8) z = times_minus_i(z);
  if (k % 8 == 0) return z;
  return times(z, from_pair((Pair)(cosines_of_32nds[k % 8], -cosines_of_32nds[8 - k % 8])));
}

// One level of a power-of-two transform, which splits each of `count` interleaved transforms in two.
CLKIT_INLINE void split_in_two(Complex* points, int radix, int count) {
  if (count >= radix) return;
  Complex split[LARGEST_RADIX];
  CLKIT_UNROLL
  for (int i = 0; i < radix / 2; ++i) {
    const int which = i % count, start = i - which;
    const Complex a = points[i], b = points[i + radix / 2];
    split[2 * start + which] = plus(a, b);
    split[2 * start + which + count] = turn_by_32nds(minus(a, b), start * (32 / radix));
  }
  CLKIT_UNROLL
  for (int i = 0; i < radix; ++i) points[i] = split[i];
}

// Points j and p - j meet the same cosines and opposite sines, which saves three quarters of the products.
CLKIT_INLINE void odd_prime_butterfly(Complex* points, int p) {
  const int first_root = p == 3 ? 0 : p == 5 ? 1 : p == 7 ? 3 : p == 11 ? 6 : 11;
  const Complex first = points[0];
  Complex sums[7], differences[7];
  CLKIT_UNROLL
  for (int j = 1; j <= p / 2; ++j) {
    sums[j] = plus(points[j], points[p - j]);
    differences[j] = minus(points[j], points[p - j]);
    points[0] = plus(points[0], sums[j]);
  }
  CLKIT_UNROLL
  for (int k = 1; k <= p / 2; ++k) {
    Complex even = first, odd = complex_of(0, 0);
    CLKIT_UNROLL
    for (int j = 1; j <= p / 2; ++j) {
      const int step = j * k % p, root = first_root + (step <= p / 2 ? step : p - step) - 1;
      const T cosine = prime_roots[root][0],
              sine = step <= p / 2 ? prime_roots[root][1] : -prime_roots[root][1];
      even = complex_of(even.re + cosine * sums[j].re, even.im + cosine * sums[j].im);
      odd = complex_of(odd.re + sine * differences[j].re, odd.im + sine * differences[j].im);
    }
    points[k] = plus(even, times_minus_i(odd));
    points[p - k] = minus(even, times_minus_i(odd));
  }
}

// `radix` is a power of two up to 32, or an odd prime up to 13.
CLKIT_INLINE void butterfly(Complex* points, int radix) {
  if (radix % 2 == 1) {
    odd_prime_butterfly(points, radix);
    return;
  }
#pragma unroll
  for (int count = 1; count < LARGEST_RADIX; count *= 2) split_in_two(points, radix, count);
}
