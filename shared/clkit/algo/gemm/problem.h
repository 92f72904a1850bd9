// What every kernel of gemm is told, and the order of its tiles.
#pragma once

// Where a batch's matrices lie in their buffer, in elements.
typedef struct {
  ulong offset, stride;
  uint leading;
} Steps;

// As in product.hpp. A product with too few tiles may be cut along k into `slices`, each with a c of its own.
typedef struct {
  Steps a, b, c;
  uint m, n, k, batch, slices, slice_k;
} Problem;

typedef struct {
  uint top, left, first_k, end_k;
  uint matrix, input_matrix;  // of c, and of a and b; without slices they are the same
} Tile;

CLKIT_INLINE uint divide_up(uint count, uint step) { return (count + step - 1) / step; }

CLKIT_INLINE ulong start_of(Steps steps, uint matrix) { return steps.offset + matrix * steps.stride; }

CLKIT_INLINE uint tile_count(Problem p, uint tile_m, uint tile_n) {
  return divide_up(p.m, tile_m) * divide_up(p.n, tile_n) * p.slices * p.batch;
}

// Tiles go down the columns of a `band` of rows of tiles. Those that run at the same time then cover a
// squarish block of c, and find most of a and b in the L2 cache.
CLKIT_INLINE Tile tile_at(Problem p, uint index, uint tile_m, uint tile_n, uint band) {
  const uint down = divide_up(p.m, tile_m), across = divide_up(p.n, tile_n),
             in_matrix = index % (down * across);
  const uint band_top = in_matrix / (band * across) * band, in_band = in_matrix - band_top * across;
  const uint band_height = band == 1 ? 1 : min(band, down - band_top);

  Tile tile;
  tile.top = (band_top + in_band % band_height) * tile_m;
  tile.left = in_band / band_height * tile_n;
  tile.matrix = index / (down * across);
  tile.input_matrix = tile.matrix / p.slices;
  tile.first_k = tile.matrix % p.slices * p.slice_k;
  tile.end_k = min(tile.first_k + p.slice_k, p.k);
  return tile;
}
