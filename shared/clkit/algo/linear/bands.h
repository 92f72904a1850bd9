// What the kernels that divide and conquer share. A band is SYMMETRIC and tridiagonal, or else bidiagonal. It
// is padded with zeros to `padded` rows, and cut into nodes of `size`. Each row of a node has a slot, which
// holds one value with its vectors. The nodes of all matrices lie one below the other.
#pragma once

#include <clkit/algo/linear/common.h>

// Only these sides have vectors: the right, and then the left.
#define SIDES (SYMMETRIC ? 1 : 2)

typedef struct {
  ulong slots;        // of all matrices
  ulong column_step;  // of the vectors. The left ones follow the right ones' `padded` columns
  uint n, padded, size;
} Level;

CLKIT_INLINE ulong vector_at(Level level, uint side, uint column) {
  return ((ulong)side * level.padded + column) * level.column_step;
}

// x and y become cosine * x + sine * y and cosine * y - sine * x.
typedef struct {
  T cosine, sine;
} Rotation;

// The rotation that makes y 0. It leaves x's new value in its place.
CLKIT_INLINE Rotation rotation_of(T* x, T y) {
  const T larger = fmax(fabs(*x), fabs(y));
  if (y == 0 || larger < 0x1p-120f) return (Rotation){1, 0};
  const bool is_tiny = larger < 0x1p-40f;  // and its square might vanish
  const T a = is_tiny ? *x * 0x1p80f : *x, b = is_tiny ? y * 0x1p80f : y;
  const T square = a * a + b * b, scale = is_tiny ? 0x1p-80f : 1;
#if IS_DOUBLE && GROUP > 1  // a GPU takes dozens of instructions for each root or quotient of doubles
  const T per_length = copysign(rsqrt(square), a);
  *x = square * per_length * scale;
  return (Rotation){a * per_length, b * per_length};
#else
  const T length = copysign(sqrt(square), a);
  *x = length * scale;
  return (Rotation){a / length, b / length};
#endif
}

CLKIT_INLINE void rotate_pair(T* x, T* y, Rotation by) {
  const T old = *x;
  *x = by.cosine * old + by.sine * *y;
  *y = by.cosine * *y - by.sine * old;
}
