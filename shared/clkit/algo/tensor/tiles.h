// What the two tensor-core kernels share: the problem, the order of its tiles, and the way out for
// a warp's sums.
#pragma once

#include <clkit/cl/tensor_cores.h>

#include "formats.h"

// 1 if the kernel's c is stored with a row for each of its columns.
#ifndef C_TURNED
#define C_TURNED 0
#endif

#define INPUT_BYTES BYTES_OF(INPUT)
#define OUTPUT_BYTES BYTES_OF(OUTPUT)

#if INPUT == DOUBLE
typedef double Sum;
#else
typedef float Sum;
#endif

// In bytes.
typedef struct {
  ulong offset, row, matrix;
} Layout;

// As in tensor_cores.cpp. A product with too few tiles is cut along k into `slices`, each with a c of its
// own.
typedef struct {
  Layout a, b, c;
  double alpha, beta;
  uint m, n, k, batch, slices, slice_k;
} Problem;

typedef struct {
  uint row, column, first_k, end_k, input_matrix, output_matrix;
} Tile;

CLKIT_INLINE uint tiles_down(Problem p) { return (p.m + TILE_M - 1) / TILE_M; }
CLKIT_INLINE uint tiles_across(Problem p) { return (p.n + TILE_N - 1) / TILE_N; }
CLKIT_INLINE uint tile_count(Problem p) { return tiles_down(p) * tiles_across(p) * p.slices * p.batch; }

// Tiles go down the columns of a band of BAND rows of tiles. Those that run at the same time then
// cover a squarish block of c, and find most of a and b in the L2 cache.
CLKIT_INLINE Tile tile_at(Problem p, uint index) {
  const uint in_matrix = index % (tiles_down(p) * tiles_across(p));
  const uint band_top = in_matrix / (BAND * tiles_across(p)) * BAND;
  const uint in_band = in_matrix - band_top * tiles_across(p);
  const uint band_height = min((uint)BAND, tiles_down(p) - band_top);

  Tile tile;
  tile.row = (band_top + in_band % band_height) * TILE_M;
  tile.column = in_band / band_height * TILE_N;
  tile.output_matrix = index / (tiles_down(p) * tiles_across(p));
  tile.input_matrix = tile.output_matrix / p.slices;
  tile.first_k = tile.output_matrix % p.slices * p.slice_k;
  tile.end_k = min(tile.first_k + p.slice_k, p.k);
  return tile;
}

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
#if OUTPUT == DOUBLE
typedef double2 Pair;
#else
typedef float2 Pair;
#endif
CLKIT_INLINE Sum load_element(global const Element* c) { return *c; }
CLKIT_INLINE Pair to_pair(Sum first, Sum second) { return (Pair)(first, second); }
#endif

// A strip is 16 rows of c, whose sums one warp holds as mma.h describes, four for every 8 columns.
// This is one lane's view of it, from the row and column of its own first sum.
typedef struct {
  global uchar* matrix;
  uint row, column;
} Strip;

CLKIT_INLINE Strip strip_at(Problem p, global uchar* c, uint matrix, uint top, uint left) {
  return (Strip){c + p.c.offset + matrix * p.c.matrix, top + clkit_lane() / 4, left + clkit_lane() % 4 * 2};
}

CLKIT_INLINE uint row_of_sum(int i) { return i / 2 % 2 * 8; }
CLKIT_INLINE uint column_of_sum(int i) { return i / 4 * 8 + i % 2; }

CLKIT_INLINE bool in_c(Problem p, Strip strip, int i) {
  return strip.row + row_of_sum(i) < p.m && strip.column + column_of_sum(i) < p.n;
}

CLKIT_INLINE global Element* element_at(Problem p, Strip strip, uint row, uint column) {
  return (global Element*)(strip.matrix + (C_TURNED ? column : row) * p.c.row) + (C_TURNED ? row : column);
}

CLKIT_INLINE global Element* place_of_sum(Problem p, Strip strip, int i) {
  const ulong down = C_TURNED ? column_of_sum(i) : row_of_sum(i),
              along = C_TURNED ? row_of_sum(i) : column_of_sum(i);
  return (global Element*)((global uchar*)element_at(p, strip, strip.row, strip.column) + down * p.c.row) +
         along;
}

// sums = alpha * sums + beta * c. With no store and no branch between them, many loads are in flight
// at once. So a sum outside c, which nobody will keep, reads the nearest element inside.
CLKIT_INLINE void scale_strip(Problem p, Strip strip, Sum* sums, int count) {
  const Sum alpha = p.alpha, beta = p.beta;
  if (alpha == 1 && beta == 0) return;
#pragma unroll
  for (int i = 0; i < count; ++i) sums[i] *= alpha;
  if (beta == 0) return;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const uint row = min(strip.row + row_of_sum(i), p.m - 1),
               column = min(strip.column + column_of_sum(i), p.n - 1);
    sums[i] += beta * load_element(element_at(p, strip, row, column));
  }
}

CLKIT_INLINE Element to_element(Sum sum) {
  const union {
    Pair pair;
    Element elements[2];
  } rounded = {to_pair(sum, 0)};
  return rounded.elements[0];
}

CLKIT_INLINE void store_strip(Problem p, Strip strip, const Sum* sums, int count) {
  const bool in_pairs = C_TURNED ? false : ((size_t)strip.matrix | p.c.row) % sizeof(Pair) == 0;
  if (in_pairs && in_c(p, strip, count - 1)) {
#pragma unroll
    for (int i = 0; i < count; i += 2)
      *(global Pair*)place_of_sum(p, strip, i) = to_pair(sums[i], sums[i + 1]);
    return;
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (in_c(p, strip, i)) *place_of_sum(p, strip, i) = to_element(sums[i]);
  }
}
