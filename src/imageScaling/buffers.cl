// Kernels that filter by themselves, from a buffer of RGBA words. They need no support for images.
#include <clkit/cl/bytes.h>

CLKIT_INLINE float4 pixel_at(global const uint* in, int2 size, int x, int y) {
  return clkit_word_to_floats(in[clamp(y, 0, size.y - 1) * size.x + clamp(x, 0, size.x - 1)]);
}

// What a linear sampler does.
kernel void scale_linear(global const uint* in, int2 in_size, global uint* out, int2 size, float2 ratio) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;

  // Half a pixel on, the conversion rounds down to the second of the two pixels to blend.
  const float2 position = (float2)(x + 0.5f, y + 0.5f) * ratio + 0.5f;
  const int2 next = convert_int2(position);
  const float2 share = position - convert_float2(next);
  const float4 upper =
      mix(pixel_at(in, in_size, next.x - 1, next.y - 1), pixel_at(in, in_size, next.x, next.y - 1), share.x);
  const float4 lower =
      mix(pixel_at(in, in_size, next.x - 1, next.y), pixel_at(in, in_size, next.x, next.y), share.x);
  out[y * size.x + x] = clkit_floats_to_word(mix(upper, lower, share.y));
}

// Keys's cubic (1981), which is 0 from a distance of 2 on.
CLKIT_INLINE float cubic(float distance) {
  const float d = min(fabs(distance), 2.0f);
  return d < 1 ? (1.5f * d - 2.5f) * d * d + 1 : ((2.5f - 0.5f * d) * d - 4) * d + 2;
}

// When the picture shrinks the filter widens, so that no pixel is passed over and nothing aliases.
kernel void scale_cubic(global const uint* in, int2 in_size, global uint* out, int2 size, float2 ratio) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;

  const float2 centre = (float2)(x + 0.5f, y + 0.5f) * ratio - 0.5f;
  const float2 reach = 2 * fmax(ratio, 1.0f), narrowing = 2 / reach;
  const int2 first = convert_int2(floor(centre - reach)) + 1, last = convert_int2(floor(centre + reach));

  float4 sum = 0;
  float total_weight = 0;
  for (int row = first.y; row <= last.y; ++row) {
    float4 row_sum = 0;
    float row_weight = 0;
    for (int column = first.x; column <= last.x; ++column) {
      const float weight = cubic((column - centre.x) * narrowing.x);
      row_sum += weight * pixel_at(in, in_size, column, row);
      row_weight += weight;
    }
    const float weight = cubic((row - centre.y) * narrowing.y);
    sum += weight * row_sum;
    total_weight += weight * row_weight;
  }
  out[y * size.x + x] = clkit_floats_to_word(clamp(sum / total_weight, 0.0f, 255.0f));
}
