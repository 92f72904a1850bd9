// Complex arithmetic on T, which is float or double, in a row's WIDTH lanes at once.
#pragma once

#ifdef WIDTH
#define CLKIT_LANES WIDTH
#endif
#include <clkit/cl/lanes.h>

typedef CLKIT_WIDEN(T) Reals;
typedef CLKIT_JOIN(T, 2) Pair;  // a complex number in memory

typedef struct {
  Reals re, im;
} Complex;

// A constant with T's precision. A device without doubles must never meet one.
#define REAL(digits) CLKIT_JOIN(REAL_, T)(digits)
#define REAL_float(digits) digits##f
#define REAL_double(digits) digits

CLKIT_INLINE Complex complex_of(Reals re, Reals im) {
  Complex z;
  z.re = re;
  z.im = im;
  return z;
}

// The same number in every lane.
CLKIT_INLINE Complex from_pair(Pair z) { return complex_of((Reals)z.x, (Reals)z.y); }

#if CLKIT_LANES == 1
CLKIT_INLINE Pair to_pair(Complex z) { return (Pair)(z.re, z.im); }
#endif

typedef struct {
  CLKIT_LANES_OF(T) re, im;
} Lanes;

CLKIT_INLINE Lanes lanes_of(Complex z) { return (Lanes){{z.re}, {z.im}}; }

CLKIT_INLINE Complex all_of(Lanes lanes) { return complex_of(lanes.re.all, lanes.im.all); }

CLKIT_INLINE Pair lane_of(const Lanes* lanes, uint i) { return (Pair)(lanes->re.lane[i], lanes->im.lane[i]); }

CLKIT_INLINE void set_lane(Lanes* lanes, uint i, Pair z) { lanes->re.lane[i] = z.x, lanes->im.lane[i] = z.y; }

#if CLKIT_LANES > 1
// Neighbours in memory, one in each lane.
CLKIT_INLINE Complex load_points(global const Pair* first) {
  const Reals low = clkit_load((global const T*)first), high = clkit_load((global const T*)first + WIDTH);
  return complex_of(CLKIT_PICK_LANES(Reals, low, high, even), CLKIT_PICK_LANES(Reals, low, high, odd));
}

CLKIT_INLINE void store_points(Complex z, global Pair* first, bool stream) {
  Reals low, high;
  low.even = z.re.lo, low.odd = z.im.lo;
  high.even = z.re.hi, high.odd = z.im.hi;
  clkit_store_or_stream(low, (global T*)first, stream);
  clkit_store_or_stream(high, (global T*)first + WIDTH, stream);
}
#endif

CLKIT_INLINE Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }

CLKIT_INLINE Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }

CLKIT_INLINE Complex times(Complex a, Complex b) {
  return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

CLKIT_INLINE Complex conjugate(Complex z) { return complex_of(z.re, -z.im); }

CLKIT_INLINE Complex halved(Complex z) { return complex_of(z.re / 2, z.im / 2); }

CLKIT_INLINE Complex times_minus_i(Complex z) { return complex_of(z.im, -z.re); }

// An inverse transform is the conjugate of the forward transform of the conjugate. These factors
// scale a number, and conjugate it for an inverse.
CLKIT_INLINE Pair part_factors(T scale, bool inverse) { return (Pair)(scale, inverse ? -scale : scale); }

CLKIT_INLINE Complex scale_parts(Complex z, Pair factors) {
  return complex_of(z.re * factors.x, z.im * factors.y);
}

// Taylor's series for the cosine and for sin(x) / x, in powers of x^2.
constant T cosine_series[] = {1,
                              REAL(-0.5),
                              REAL(4.1666666666666667e-2),
                              REAL(-1.3888888888888889e-3),
                              REAL(2.4801587301587302e-5),
                              REAL(-2.7557319223985891e-7),
                              REAL(2.0876756987868099e-9),
                              REAL(-1.1470745597729725e-11),
                              REAL(4.7794773323873853e-14)};
constant T sine_series[] = {1,
                            REAL(-1.6666666666666667e-1),
                            REAL(8.3333333333333333e-3),
                            REAL(-1.9841269841269841e-4),
                            REAL(2.7557319223985891e-6),
                            REAL(-2.5052108385441719e-8),
                            REAL(1.6059043836821615e-10),
                            REAL(-7.6471637318198165e-13),
                            REAL(2.8114572543455208e-15)};

// exp(-2 pi i step / steps), for whole numbers 0 <= step <= steps. Whole quarter turns are taken out
// before anything is rounded, which sincos() and sinpi() of a quotient could not do.
CLKIT_INLINE Complex root_of_unity(Reals step, T steps) {
  const Reals quarters = rint(step * (4 / steps));
  const Reals angle = (4 * step - quarters * steps) * (REAL(1.5707963267948966) / steps);

  const int last_term = sizeof(T) == 4 ? 4 : 8;
  Reals cosine = cosine_series[last_term], sine = sine_series[last_term];
#pragma unroll
  for (int term = last_term - 1; term >= 0; --term) {
    cosine = cosine * (angle * angle) + cosine_series[term];
    sine = sine * (angle * angle) + sine_series[term];
  }
  sine *= angle;

  const Reals one = 1, sign = quarters == 2 * one || quarters == 3 * one ? -one : one;
  return complex_of(sign * (quarters == one || quarters == 3 * one ? -sine : cosine),
                    sign * (quarters == one || quarters == 3 * one ? -cosine : -sine));
}

// Those of the WIDTH steps from `first` on.
CLKIT_INLINE Complex roots_from(T first, T steps) {
  return root_of_unity(first + CLKIT_JOIN(convert_, CLKIT_WIDEN(T))(clkit_lane_numbers()), steps);
}

// Points k and m - k of the spectrum of 2m reals, from those of their pairs. fft_real.cl has the formulas.
// With conjugates on both sides, it is its own inverse.
CLKIT_INLINE void untangle_pair(Complex* low, Complex* high, Complex root) {
  const Complex even = plus(*low, conjugate(*high));
  const Complex odd = times(times_minus_i(minus(*low, conjugate(*high))), root);
  *low = halved(plus(even, odd)), *high = halved(conjugate(minus(even, odd)));
}
