// Scaling through a sampler. The pixel (x, y) of an image has its centre at (x + 0.5, y + 0.5).
//
// Example defines: ROWS=4
#include <clkit/cl/bytes.h>

// The sampler decides between the nearest pixel and a blend of four, and what lies past the edge.
// `ratio` is the distance in the source between neighbouring pixels of the result.
kernel void scale_image(read_only image2d_t source, sampler_t sampler, global uint* out, int2 size,
                        float2 ratio) {
  const int x = get_global_id(0), top = get_global_id(1) * ROWS;
  if (x >= size.x) return;

  float4 colours[ROWS];  // read together, so that their waits overlap
#pragma unroll
  for (int i = 0; i < ROWS; ++i)
    colours[i] = read_imagef(source, sampler, (float2)(x + 0.5f, top + i + 0.5f) * ratio);
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    if (top + i < size.y) out[(top + i) * size.x + x] = clkit_floats_to_word(255 * colours[i]);
  }
}
