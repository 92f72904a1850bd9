// What the tensor-core kernels share: the formats, and where a warp's sums belong.
#pragma once

#include <clkit/algo/gemm/problem.h>
#include <clkit/cl/tensor_cores.h>

// The values of INPUT and OUTPUT.
#define HALF 1
#define BFLOAT16 2
#define FLOAT 3  // tensor cores take it as tf32
#define DOUBLE 4
#define SPLIT 5  // 16 floats as tf32, then a pair of bfloat16 for each: see gemm_split.cl

// 1 if the kernel's c is stored with a row for each of its columns.
#ifndef C_TURNED
#define C_TURNED 0
#endif

#define BYTES_OF(format) (format <= BFLOAT16 ? 2 : format == DOUBLE ? 8 : 4)
#define INPUT_BYTES BYTES_OF(INPUT)
#define OUTPUT_BYTES BYTES_OF(OUTPUT)

#if INPUT == DOUBLE
#define Sum double
#else
#define Sum float
#endif

// One element of c, and two neighbours.
#if OUTPUT == HALF
typedef ushort Element;
typedef uint Pair;
CLKIT_INLINE Sum load_element(global const Element* c) { return clkit_from_half(*c); }
CLKIT_INLINE Pair to_pair(Sum first, Sum second) { return clkit_pack_half2(first, second); }
#elif OUTPUT == BFLOAT16
typedef ushort Element;
typedef uint Pair;
CLKIT_INLINE Sum load_element(global const Element* c) { return clkit_from_bfloat16(*c); }
CLKIT_INLINE Pair to_pair(Sum first, Sum second) { return clkit_pack_bfloat162(first, second); }
#else
typedef Sum Element;
typedef CLKIT_JOIN(Sum, 2) Pair;
CLKIT_INLINE Sum load_element(global const Element* c) { return *c; }
CLKIT_INLINE Pair to_pair(Sum first, Sum second) { return (Pair)(first, second); }
#endif

// A strip is 16 rows of c, whose sums one warp holds as mma.h describes, four for every 8 columns.
// This is one lane's view of it, from the row and column of its own first sum.
typedef struct {
  global uchar* matrix;
  ulong row_bytes;
  uint row, column;
} Strip;

CLKIT_INLINE Strip strip_at(Problem p, global uchar* c, uint matrix, uint top, uint left) {
  return (Strip){c + start_of(p.c, matrix) * OUTPUT_BYTES, (ulong)p.c.leading * OUTPUT_BYTES,
                 top + clkit_lane() / 4, left + clkit_lane() % 4 * 2};
}

CLKIT_INLINE uint row_of_sum(int i) { return i / 2 % 2 * 8; }
CLKIT_INLINE uint column_of_sum(int i) { return i / 4 * 8 + i % 2; }

CLKIT_INLINE bool in_c(Problem p, Strip strip, int i) {
  return strip.row + row_of_sum(i) < p.m && strip.column + column_of_sum(i) < p.n;
}

CLKIT_INLINE global Element* element_at(Strip strip, uint row, uint column) {
  return (global Element*)(strip.matrix + (C_TURNED ? column : row) * strip.row_bytes) +
         (C_TURNED ? row : column);
}

CLKIT_INLINE global Element* place_of_sum(Strip strip, int i) {
  const ulong down = C_TURNED ? column_of_sum(i) : row_of_sum(i),
              along = C_TURNED ? row_of_sum(i) : column_of_sum(i);
  return (global Element*)((global uchar*)element_at(strip, strip.row, strip.column) +
                           down * strip.row_bytes) +
         along;
}

// sums = alpha * sums + beta * c. With no store and no branch between them, many loads are in flight
// at once. So a sum outside c, which nobody will keep, reads the nearest element inside.
CLKIT_INLINE void scale_strip(Problem p, Strip strip, Sum* sums, int count, Sum alpha, Sum beta) {
  if (alpha == 1 && beta == 0) return;
#pragma unroll
  for (int i = 0; i < count; ++i) sums[i] *= alpha;
  if (beta == 0) return;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const uint row = min(strip.row + row_of_sum(i), p.m - 1),
               column = min(strip.column + column_of_sum(i), p.n - 1);
    sums[i] += beta * load_element(element_at(strip, row, column));
  }
}

CLKIT_INLINE Element to_element(Sum sum) {
  const union {
    Pair pair;
    Element elements[2];
  } rounded = {to_pair(sum, 0)};
  return rounded.elements[0];
}
