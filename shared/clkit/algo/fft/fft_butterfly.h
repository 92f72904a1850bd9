// Short forward transforms in registers. `radix` must be a constant where they are called: then every
// loop unrolls, and every choice and table look-up is made by the compiler.
#pragma once

#include <clkit/algo/fft/fft_roots.h>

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
  const Complex first = points[0];
  Complex sums[LARGEST_RADIX / 2], differences[LARGEST_RADIX / 2];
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
      const int step = j * k % p, root = first_root_of(p) + (step <= p / 2 ? step : p - step) - 1;
      const T cosine = prime_roots[root][0],
              sine = step <= p / 2 ? prime_roots[root][1] : -prime_roots[root][1];
      even = complex_of(even.re + cosine * sums[j].re, even.im + cosine * sums[j].im);
      odd = complex_of(odd.re + sine * differences[j].re, odd.im + sine * differences[j].im);
    }
    points[k] = plus(even, times_minus_i(odd));
    points[p - k] = minus(even, times_minus_i(odd));
  }
}

CLKIT_INLINE void power_of_two_butterfly(Complex* points, int radix) {
#pragma unroll
  for (int count = 1; count < LARGEST_RADIX; count *= 2) split_in_two(points, radix, count);
}

// Good and Thomas: in this order, coprime factors need no twiddles between them.
CLKIT_INLINE void coprime_butterfly(Complex* points, int power, int p) {
  Complex table[LARGEST_RADIX], column[LARGEST_RADIX];
  CLKIT_UNROLL for (int j = 0; j < p; ++j) {
    CLKIT_UNROLL for (int i = 0; i < power; ++i) column[i] = points[(p * i + power * j) % (power * p)];
    power_of_two_butterfly(column, power);
    CLKIT_UNROLL for (int i = 0; i < power; ++i) table[i * p + j] = column[i];
  }
  CLKIT_UNROLL for (int i = 0; i < power; ++i) odd_prime_butterfly(table + i * p, p);
  CLKIT_UNROLL for (int k = 0; k < power * p; ++k) points[k] = table[k % power * p + k % p];
}

// `radix` is a power of two, an odd prime or their product, up to 32.
CLKIT_INLINE void butterfly(Complex* points, int radix) {
  const int power = radix & -radix;
  if (power == 1) {
    odd_prime_butterfly(points, radix);
  } else if (power == radix) {
    power_of_two_butterfly(points, radix);
  } else {
    coprime_butterfly(points, power, radix / power);
  }
}
