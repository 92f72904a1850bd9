// The implicit QR algorithm, for a band of up to LEAF rows in local memory. One work-item sweeps the band,
// and then the group turns the vectors.
#pragma once

#include <clkit/algo/linear/bands.h>

#define MOST_SWEEPS (30 * LEAF)

typedef struct {
  T diagonal[LEAF], beside[LEAF];
  T vectors[SIDES][LEAF][LEAF + 1];  // each along the last index
  Rotation rotations[SIDES][LEAF];
  uint first, last;  // of the block that is being swept
  uint sweeps;       // since its last row changed
} Band;

#if SYMMETRIC

CLKIT_INLINE void sweep(local Band* band, uint first, uint last, T tolerance) {
  (void)tolerance;
  local T *d = band->diagonal, *e = band->beside;
  // Wilkinson's shift is the eigenvalue of the last two rows that is nearer to the last element.
  const T half_gap = (d[last - 1] - d[last]) / 2, square = e[last - 1] * e[last - 1];
  const T shift = d[last] - square / (half_gap + copysign(sqrt(half_gap * half_gap + square), half_gap));
  T x = d[first] - shift, bulge = e[first], own = d[first], between = e[first];
  for (uint k = first; k < last; ++k) {
    const T next = d[k + 1], after = e[k + 1];
    const Rotation by = band->rotations[0][k] = rotation_of(&x, bulge);
    if (k > first) e[k - 1] = x;
    const T mixed = (next - own) * by.sine + 2 * by.cosine * between;
    d[k] = own + by.sine * mixed;
    own = next - by.sine * mixed;
    x = by.cosine * mixed - between;
    bulge = by.sine * after, between = by.cosine * after;
  }
  d[last] = own, e[last - 1] = x;
}

#else

CLKIT_INLINE T length_of(T x, T y) { return sqrt(x * x + y * y); }

CLKIT_INLINE void sweep(local Band* band, uint first, uint last, T tolerance) {
  local T *d = band->diagonal, *e = band->beside;
  // The shift is the lesser singular value of the last two rows. Without one, a sweep chases a zero out.
  const T a = fabs(d[last - 1]), b = fabs(d[last]);
  T shift = 2 * a * b / (length_of(a + b, e[last - 1]) + length_of(a - b, e[last - 1]));
  for (uint k = first; k <= last; ++k) {
    if (fabs(d[k]) <= tolerance) d[k] = shift = 0;
  }
  T own = d[first], between = e[first], bulge = between;
  T x = shift == 0 ? own : (own - shift) * (1 + shift / own);
  for (uint k = first; k < last; ++k) {
    T next = d[k + 1], after = e[k + 1];
    const Rotation right = band->rotations[0][k] = rotation_of(&x, bulge);
    if (k > first) e[k - 1] = x;
    rotate_pair(&own, &between, right);
    const Rotation left = band->rotations[1][k] = rotation_of(&own, right.sine * next);
    d[k] = own;
    x = between, own = right.cosine * next;
    rotate_pair(&x, &own, left);
    bulge = left.sine * after, between = left.cosine * after;
  }
  d[last] = own, e[last - 1] = x;
}

#endif

// Sweeps the last block that is not yet diagonal. If there is none, band->last becomes 0.
CLKIT_INLINE void advance(local Band* band, T tolerance) {
  // Among values that are equal but for rounding, no shift is good enough, so the tolerance gives way.
  tolerance *= max(band->sweeps, 3u) - 2;
  uint last = band->last;
  while (last > 0 && fabs(band->beside[last - 1]) <= tolerance) --last;
  uint first = last;
  while (first > 0 && fabs(band->beside[first - 1]) > tolerance) --first;
  if (first > 0) band->beside[first - 1] = 0;
  band->sweeps = last == band->last ? band->sweeps + 1 : 0;
  band->first = first, band->last = last;
  if (last > 0) sweep(band, first, last, tolerance);
}

CLKIT_INLINE void turn(local T (*vectors)[LEAF + 1], local const Rotation* rotations, uint first, uint last) {
#if GROUP == 1
  for (uint k = first; k < last; ++k) {
    const Rotation by = rotations[k];
    for (uint i = 0; i < LEAF; ++i) {
      T x = vectors[k][i], y = vectors[k + 1][i];
      rotate_pair(&x, &y, by);
      vectors[k][i] = x, vectors[k + 1][i] = y;
    }
  }
#else
  FOR_OWN(i, 0, LEAF) {
    T x = vectors[first][i];
    for (uint k = first; k < last; ++k) {
      T y = vectors[k + 1][i];
      rotate_pair(&x, &y, rotations[k]);
      vectors[k][i] = x, x = y;
    }
    vectors[last][i] = x;
  }
#endif
}

CLKIT_INLINE void start_vectors(local Band* band) {
  FOR_OWN(i, 0, LEAF) {
    for (uint j = 0; j < LEAF; ++j) band->vectors[0][j][i] = band->vectors[SIDES - 1][j][i] = i == j;
  }
}

// Leaves the values on the diagonal, with their vectors.
CLKIT_INLINE void diagonalize(local Band* band, uint size, local uint* scratch) {
  T largest = 1;
  synchronize();
  FOR_OWN(i, 0, size) largest = fmax(largest, fmax(fabs(band->diagonal[i]), fabs(band->beside[i])));
  const T tolerance = clkit_group_max(largest, scratch) * (EPSILON / 2);
  if (clkit_local_id() == 0) band->last = size - 1, band->sweeps = 0;

  for (uint sweeps = 0, last = 1; last > 0 && sweeps < MOST_SWEEPS; ++sweeps) {
    if (clkit_local_id() == 0) advance(band, tolerance);
    synchronize();
    last = band->last;
    for (uint side = 0; side < SIDES; ++side)
      turn(band->vectors[side], band->rotations[side], band->first, last);
    synchronize();
  }

  // Rounded rotations stretch the vectors more than they skew them.
  FOR_OWN(j, 0, size) {
    for (uint side = 0; side < SIDES; ++side) {
      local T* vector = band->vectors[side][j];
      T squares = 0;
      for (uint i = 0; i < size; ++i) squares += vector[i] * vector[i];
      const T factor = (side + 1 < SIDES && band->diagonal[j] < 0 ? -1 : 1) * (1 + (1 - squares) / 2);
      for (uint i = 0; i < size; ++i) vector[i] *= factor;
    }
    if (!SYMMETRIC) band->diagonal[j] = fabs(band->diagonal[j]);
  }
  synchronize();
}
