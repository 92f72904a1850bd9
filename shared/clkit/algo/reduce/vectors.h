// The operator of reduce and scan on vectors: 64 bytes on a CPU, and 16 elsewhere.
#pragma once

#include <clkit/cl/cpu.h>
#include <clkit/cl/group_operator.h>

#if CLKIT_CPU
#if CLKIT_VALUE_BYTES == 4
#define LANES 16
#else
#define LANES 8
#endif
#elif CLKIT_VALUE_BYTES == 4
#define LANES 4
#else
#define LANES 2
#endif

typedef CLKIT_JOIN(CLKIT_VALUE, LANES) Vector;
typedef union {
  Vector all;
  CLKIT_VALUE at[LANES];
} Lanes;

/// These two need only the alignment of an element.
#if CLKIT_CPU
#define LOAD_VECTOR(address) CLKIT_UNALIGNED(Vector, global const, address)
#define STORE_VECTOR(vector, address) (CLKIT_UNALIGNED(Vector, global, address) = (vector))
#else
#define LOAD_VECTOR(address) CLKIT_JOIN(vload, LANES)(0, address)
#define STORE_VECTOR(vector, address) CLKIT_JOIN(vstore, LANES)(vector, 0, address)
#endif

CLKIT_INLINE bool is_aligned(global const CLKIT_VALUE* address) {
  return (size_t)address % sizeof(Vector) == 0;
}

CLKIT_INLINE Vector combine_vectors(Vector a, Vector b) {
#if CLKIT_COMBINES_VECTORS
  return CLKIT_COMBINE(a, b);
#else
  // A user's expression may mean something else on vectors, where true is -1.
  Lanes left = {a};
  const Lanes right = {b};
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) left.at[lane] = clkit_combine(left.at[lane], right.at[lane]);
  return left.all;
#endif
}

/// The lanes combined in their order.
CLKIT_INLINE CLKIT_VALUE fold_vector(Vector vector) {
  const Lanes lanes = {vector};
  CLKIT_VALUE total = lanes.at[0];
#pragma unroll
  for (int lane = 1; lane < LANES; ++lane) total = clkit_combine(total, lanes.at[lane]);
  return total;
}
