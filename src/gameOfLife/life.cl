// Cell x of a row is bit x % 32 of word x / 32. A work-item takes 128 cells of each of ROWS rows, and
// counts their neighbours with logic operations, all cells at once. Rows are padded with dead cells to
// a multiple of 128. The board is a torus.
//
// Example defines: ROWS=8
#define CELLS 128

// For each cell a number from 0 to 3, as two planes of bits.
typedef struct {
  uint4 ones, twos;
} Count;

CLKIT_INLINE Count add(uint4 a, uint4 b, uint4 c) { return (Count){a ^ b ^ c, (a & b) | (c & (a | b))}; }

// A mask of the first `count` of the 128 cells.
CLKIT_INLINE uint4 first_cells(int count) {
  const int4 bits = count - (int4)(0, 32, 64, 96);
  return bits <= 0 ? (uint4)0 : (uint4)UINT_MAX >> as_uint4(32 - min(bits, (int4)32));
}

typedef struct {
  uint4 cells;
  Count three;  // each cell with those to its left and right
} Row;

// The `count` cells from `first` on.
CLKIT_INLINE Row load_row(global const uint* row, int first, int count, int width) {
  const uint4 cells = *(global const uint4*)(row + first / 32);
  const uint before = (first == 0 ? width : first) - 1, after = first + count == width ? 0 : first + count;
  const uint cell_before = row[before / 32] >> before % 32 & 1, cell_after = row[after / 32] & 1;

  const uint4 last = first_cells(count) ^ first_cells(count - 1);
  const uint4 left = convert_uint4(upsample(cells, (uint4)(cell_before << 31, cells.xyz)) >> 31);
  const uint4 right = convert_uint4(upsample((uint4)(cells.yzw, 0), cells) >> 1) | (last & -cell_after);
  return (Row){cells, add(left, cells, right)};
}

// A cell lives if its block of nine holds three, or four with itself among them.
CLKIT_INLINE uint4 next_cells(Row above, Row here, Row below) {
  const Count low = add(above.three.ones, here.three.ones, below.three.ones);
  const Count high = add(above.three.twos, here.three.twos, below.three.twos);
  const uint4 twos = low.twos ^ high.ones,
              fours = high.twos ^ (low.twos & high.ones);  // 8 and 9 look like 0 and 1
  return (low.ones & twos & ~fours) | (here.cells & ~low.ones & ~twos & fours);
}

kernel void next_generation(global const uint* restrict board, global uint* restrict next, int width,
                            int height) {
  const int first = get_global_id(0) * CELLS, top = get_global_id(1) * ROWS;
  if (first >= width || top >= height) return;
  const int count = min(CELLS, width - first);
  const size_t pitch = (width + CELLS - 1) / CELLS * 4;

  Row rows[ROWS + 2];
#pragma unroll
  for (int i = 0; i < ROWS + 2; ++i) {
    const int y = top - 1 + i, wrapped = y < 0 ? height - 1 : y < height ? y : 0;
    rows[i] = load_row(board + wrapped * pitch, first, count, width);
  }
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    if (top + i < height)
      *(global uint4*)(next + (top + i) * pitch + first / 32) =
          next_cells(rows[i], rows[i + 1], rows[i + 2]) & first_cells(count);
  }
}
