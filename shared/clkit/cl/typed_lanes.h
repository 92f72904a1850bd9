// Vectors of any type, whose width is a macro. Define T and WIDTH: 1, 2, 4, 8 or 16.
#pragma once

#if WIDTH == 1
typedef T Lanes;
#define load_lanes(address) (*(address))
#define store_lanes(value, address) (*(address) = (value))
#else
typedef CLKIT_JOIN(T, WIDTH) Lanes;
// These two take any address of a T. A GPU is faster through a Lanes*, which must be aligned.
#define load_lanes(address) CLKIT_JOIN(vload, WIDTH)(0, address)
#define store_lanes(value, address) CLKIT_JOIN(vstore, WIDTH)(value, 0, address)
#endif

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
