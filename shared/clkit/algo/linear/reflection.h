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

// The power of two that brings this magnitude to about 1.
CLKIT_INLINE T unit_for(T magnitude) {
  const int limit = IS_DOUBLE ? 1020 : 124;
  return ldexp((T)1, -clamp(ilogb(magnitude), -limit, limit));
}
