// The CPU shape, which also suits narrow matrices on a GPU. A work-item moves a TILE x TILE square, in
// blocks of WIDTH x WIDTH that it turns in its registers.
// Example defines: T=uint WIDTH=16 TILE=64
// Example defines: T=uint WIDTH=4 TILE=4
// Example defines: T=uint4 WIDTH=1 TILE=2

#include <clkit/cl/typed_lanes.h>

CLKIT_INLINE void move_block(global const T* in, global T* out, ulong rows, ulong columns, bool stream) {
  Lanes block[WIDTH];
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) {
    block[i] = load_lanes(in + i * columns);
    // A CPU does not foresee so many rows by itself.
    clkit_prefetch(in + i * columns + 3 * WIDTH);
    if (!stream) clkit_prefetch(out + i * rows + 2 * WIDTH - 1);
  }
  transpose_lanes(block);
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) stream_or_store_lanes(block[i], out + i * rows, stream);
}

kernel void transpose(global const T* restrict in, ulong in_offset, global T* restrict out, ulong out_offset,
                      ulong rows, ulong columns) {
  const ulong left = (ulong)get_global_id(0) * TILE, top = (ulong)get_global_id(1) * TILE;
  if (left >= columns || top >= rows) return;
  const int width = min((ulong)TILE, columns - left), height = min((ulong)TILE, rows - top);
  in += in_offset + (get_global_id(2) * rows + top) * columns + left;
  out += out_offset + (get_global_id(2) * columns + left) * rows + top;
  const bool stream = sizeof(Lanes) == CLKIT_CACHE_LINE && should_stream(out, rows * columns, rows);

  for (int y = 0; y < height; y += WIDTH) {
    for (int x = 0; x < width; x += WIDTH) {
      if (x + WIDTH <= width && y + WIDTH <= height) {
        move_block(in + y * columns + x, out + x * rows + y, rows, columns, stream);
        continue;
      }
      for (int column = x; column < min(x + WIDTH, width); ++column) {
        for (int row = y; row < min(y + WIDTH, height); ++row)
          out[column * rows + row] = in[row * columns + column];
      }
    }
  }
  if (stream) clkit_finish_streaming();
}
