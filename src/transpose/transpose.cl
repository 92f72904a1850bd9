// `in` has rows x columns elements. Groups are TILE work-items wide, and of any height.
// Example defines: TILE=32

// The limit: the same bytes, moved in order.
kernel void copy(global const float* in, global float* out, ulong rows, ulong columns) {
  const size_t x = get_global_id(0), top = get_group_id(1) * TILE;
  for (size_t y = top + get_local_id(1); y < top + TILE; y += get_local_size(1)) {
    if (x < columns && y < rows) out[y * columns + x] = in[y * columns + x];
  }
}

// Neighbouring work-items read neighbouring elements, but write a whole row apart.
kernel void transpose_naive(global const float* in, global float* out, ulong rows, ulong columns) {
  const size_t x = get_global_id(0), top = get_group_id(1) * TILE;
  for (size_t y = top + get_local_id(1); y < top + TILE; y += get_local_size(1)) {
    if (x < columns && y < rows) out[x * rows + y] = in[y * columns + x];
  }
}

// Reads a tile by rows, and writes it by rows too. The turn happens in local memory, where the tile's
// rows are `pitch` apart.
CLKIT_INLINE void move_tile(global const float* in, global float* out, ulong rows, ulong columns,
                            local float* tile, uint pitch) {
  const size_t left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  const uint i = get_local_id(0);
  for (uint j = get_local_id(1); j < TILE; j += get_local_size(1)) {
    if (left + i < columns && top + j < rows) tile[j * pitch + i] = in[(top + j) * columns + left + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = get_local_id(1); j < TILE; j += get_local_size(1)) {
    if (top + i < rows && left + j < columns) out[(left + j) * rows + top + i] = tile[i * pitch + j];
  }
}

// Local memory has 32 banks, so a column of this tile lies in one bank, and is read one word at a time.
kernel void transpose_tiled(global const float* in, global float* out, ulong rows, ulong columns) {
  local float tile[TILE * TILE];
  move_tile(in, out, rows, columns, tile, TILE);
}

// One unused word in each row moves the next row on by one bank.
kernel void transpose_padded(global const float* in, global float* out, ulong rows, ulong columns) {
  local float tile[TILE * (TILE + 1)];
  move_tile(in, out, rows, columns, tile, TILE + 1);
}
