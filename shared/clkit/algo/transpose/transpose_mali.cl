// The Mali shape, which has no use for local memory. A work-item turns one block of WIDTH x WIDTH in its
// registers, as vectors of up to 128 bits. Its indices have 32 bits, to leave registers for the block.
// Example defines: T=uint WIDTH=4
// Example defines: T=uint4 WIDTH=1

#include <clkit/cl/typed_lanes.h>

kernel void transpose(global const T* restrict in, uint in_offset, global T* restrict out, uint out_offset,
                      uint rows, uint columns) {
  const uint left = (uint)get_global_id(0) * WIDTH, top = (uint)get_global_id(1) * WIDTH;
  const uint matrix = (uint)get_global_id(2) * rows * columns;
  const uint from = in_offset + matrix + top * columns + left, to = out_offset + matrix + left * rows + top;

  if (left + WIDTH <= columns && top + WIDTH <= rows) {
    Lanes block[WIDTH];
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) block[i] = load_lanes(in + (from + i * columns));
    transpose_lanes(block);
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) store_lanes(block[i], out + (to + i * rows));
    return;
  }
#pragma unroll 1
  for (uint i = 0; i < WIDTH * WIDTH; ++i) {
    const uint x = i / WIDTH, y = i % WIDTH;
    if (left + x < columns && top + y < rows) out[to + x * rows + y] = in[from + y * columns + x];
  }
}
