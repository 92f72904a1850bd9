// What the tensor-core kernels share: the formats, and the way out for a warp's sums.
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

// A warp's room to gather up to 32 columns of its strip.
typedef struct {
  Pair rows[16][17];
} StripRoom;

// Where rows are not aligned to pairs, a warp's own pattern would write each sector in many pieces.
CLKIT_INLINE void store_by_rows(Problem p, Strip strip, const Sum* sums, int count, local StripRoom* room) {
  const uint lane = clkit_lane(), width = count < 16 ? 2 * count : 32;
  const uint top = strip.row - lane / 4 + lane / width, left = strip.column - lane % 4 * 2 + lane % width;
#pragma unroll
  for (int first = 0; first < count; first += 16) {
    clkit_warp_barrier();
#pragma unroll
    for (int i = 0; i < 16; i += 2) {
      if (i < count)
        room->rows[lane / 4 + row_of_sum(i)][lane % 4 + column_of_sum(i) / 2] =
            to_pair(sums[first + i], sums[first + i + 1]);
    }
    clkit_warp_barrier();
    const uint column = left + 2 * first, end = column < p.n ? min(sub_sat(p.m, top), 16 - lane / width) : 0;
    global uchar* to = (global uchar*)element_at(strip, top, column);
#pragma unroll 4
    for (uint row = 0; row < end; row += 32 / width)
      *(global Element*)(to + row * strip.row_bytes) =
          ((local Element*)room->rows[row + lane / width])[lane % width];
  }
}

#if OUTPUT_BYTES == 2 && !C_TURNED
// A row's four lanes hold half a sector of each 8 columns. Neighbours trade pairs, and so write whole ones.
CLKIT_INLINE void store_in_fours(Problem p, Strip strip, const Sum* sums, int count) {
  const bool is_odd = clkit_lane() % 2;
  if (is_odd) strip.column += 6;
#pragma unroll
  for (int four = 0; four < count / 4; ++four) {
    const int i = four / 2 * 8 + four % 2 * 2;
    const Pair left = to_pair(sums[i], sums[i + 1]), right = to_pair(sums[i + 4], sums[i + 5]);
    const Pair traded = clkit_shuffle(is_odd ? left : right, clkit_lane() ^ 1);
    if (in_c(p, strip, i))
      *(global uint2*)place_of_sum(strip, i) = is_odd ? (uint2)(traded, right) : (uint2)(left, traded);
  }
}
#endif

CLKIT_INLINE void store_strip(Problem p, Strip strip, const Sum* sums, int count, local StripRoom* room) {
#if OUTPUT_BYTES == 2 && !C_TURNED
  if (((size_t)strip.matrix | strip.row_bytes | 2 * p.n) % 8 == 0)
    return store_in_fours(p, strip, sums, count);
#endif
  const bool in_pairs = C_TURNED ? false : ((size_t)strip.matrix | strip.row_bytes) % sizeof(Pair) == 0;
  if (C_TURNED ? false : !in_pairs) return store_by_rows(p, strip, sums, count, room);
  if (in_pairs && in_c(p, strip, count - 1)) {
#pragma unroll
    for (int i = 0; i < count; i += 2) *(global Pair*)place_of_sum(strip, i) = to_pair(sums[i], sums[i + 1]);
    return;
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (in_c(p, strip, i)) *place_of_sum(strip, i) = to_element(sums[i]);
  }
}
