// Vectors of one type. Define T and WIDTH: 1, 2, 4, 8 or 16. New code should use lanes.h, which serves
// every type at once; this is kept for the programs that include it.
#pragma once

#include <clkit/cl/cpu.h>
#include <clkit/cl/numbers.h>

#define UNROLL_FULLY CLKIT_UNROLL

#if WIDTH == 1
typedef T Lanes;
#else
typedef CLKIT_JOIN(T, WIDTH) Lanes;
#endif

// These two take the address of any T. A GPU is faster through a Lanes*, which must be aligned.
CLKIT_INLINE Lanes load_lanes(global const T* address) {
#if CLKIT_CPU || WIDTH == 1
  return CLKIT_UNALIGNED(Lanes, global const, address);
#else
  return CLKIT_JOIN(vload, WIDTH)(0, address);
#endif
}

CLKIT_INLINE void store_lanes(Lanes value, global T* address) {
#if CLKIT_CPU || WIDTH == 1
  CLKIT_UNALIGNED(Lanes, global, address) = value;
#else
  CLKIT_JOIN(vstore, WIDTH)(value, 0, address);
#endif
}

// Whether a CPU should write past its caches: the output is larger than they are, and its rows, `step`
// elements apart, start on cache lines. If so, end the kernel with clkit_finish_streaming().
CLKIT_INLINE bool should_stream(global const T* output, ulong count, ulong step) {
  return clkit_should_stream(output, count * sizeof(T), step * sizeof(T));
}

CLKIT_INLINE void stream_or_store_lanes(Lanes value, global T* address, bool stream) {
  if (stream) {
    CLKIT_STORE_STREAMING((global Lanes*)address, value);
  } else {
    store_lanes(value, address);
  }
}

// A vector whose lanes a loop can index.
typedef union {
  Lanes all;
  T lane[WIDTH];
} IndexedLanes;

// Transposes WIDTH vectors in registers. Each round moves one bit of the lane's number into the row's.
CLKIT_INLINE void transpose_lanes(Lanes rows[WIDTH]) {
#if WIDTH > 1
#pragma unroll
  for (int round = 1; round < WIDTH; round *= 2) {
    Lanes dealt[WIDTH];
#pragma unroll
    for (int i = 0; i < WIDTH / 2; ++i) {
      dealt[i] = (Lanes)(rows[2 * i].even, rows[2 * i + 1].even);
      dealt[i + WIDTH / 2] = (Lanes)(rows[2 * i].odd, rows[2 * i + 1].odd);
    }
#pragma unroll
    for (int i = 0; i < WIDTH; ++i) rows[i] = dealt[i];
  }
#else
  (void)rows;
#endif
}
