// The numbers of a Householder reflection 1 - v * v', for a column whose elements are not far above 1.
#pragma once

#include <clkit/algo/linear/common.h>

// v is `scale` times the column, with `head` in place of its first element. That one becomes `diagonal`.
typedef struct {
  T head, scale, diagonal;
} Reflection;

// `below` is the sum of the other elements' squares. As in LAPACK, nothing is reflected if they vanish.
CLKIT_INLINE Reflection reflection_of(T first, T below) {
  if (below < (IS_DOUBLE ? (T)0x1p-110f * 0x1p-110f : 0x1p-110f)) return (Reflection){0, 0, first};
  const T length = copysign(sqrt(below + first * first), first), head = first + length;
  // An error in the length of v skews the reflection fourfold, so a step of Newton's method follows.
  const T scale = rsqrt(length * head), scaled = scale * head;
  const T excess = fma(scaled, scaled, (T)-2) + below * scale * scale;
  return (Reflection){head, fma(scale, excess / -4, scale), -length};
}

// These two reflect another column, whose first element is `top`, and whose others have the product `sum`
// with those of the reflection's. They round its own numbers only once: errors that all columns share do
// less harm. The others gain this multiple of the reflection's.
CLKIT_INLINE T multiple_for(Reflection by, T top, T sum) {
  const T of_sum = -by.scale * by.scale;
  return fma(top, of_sum * by.head, sum * of_sum);
}

CLKIT_INLINE T reflected_top(Reflection by, T first, T top, T sum) {
  const T per_diagonal = -by.scale * by.scale * by.head;
  return fma(top, by.scale == 0 ? 1 : first * per_diagonal, sum * per_diagonal);
}

// The power of two that brings this magnitude to about 1.
CLKIT_INLINE T unit_for(T magnitude) {
  const int limit = IS_DOUBLE ? 1020 : 124, bias = IS_DOUBLE ? 1023 : 127, shift = IS_DOUBLE ? 20 : 23;
  const int exponent = (int)(magnitude_key(magnitude) >> shift) - bias;
  return magnitude_of((uint)(bias - clamp(exponent, -limit, limit)) << shift);
}
