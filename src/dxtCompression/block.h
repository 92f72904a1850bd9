// A block of 4x4 pixels, with a pixel in each lane of a vector, and its encoding as BC1.
#pragma once

#define CHANNELS 4  // so a span is one row of a block
#include <clkit/cl/picture.h>

#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define LARGEST_CODE ((float3)(31, 63, 31))

// The pixels are kept as their differences from the mean.
typedef struct {
  float16 red, green, blue;
  float3 mean;
} Block;

// Two colours as 5:6:5 codes. They are whole numbers, though floats.
typedef struct {
  float3 first, second;
} Endpoints;

typedef struct {
  uint2 bits;  // both endpoints, and two bits for each pixel
  float error;
} Encoding;

#define SUM_OF_LANES(name, type)                              \
  CLKIT_INLINE type name(type##16 lanes) {                    \
    const type##8 halves = lanes.lo + lanes.hi;               \
    const type##4 quarters = halves.lo + halves.hi;           \
    return quarters.x + quarters.y + quarters.z + quarters.w; \
  }
SUM_OF_LANES(sum, float)
SUM_OF_LANES(sum_bits, uint)

CLKIT_INLINE float16 one_if(int16 condition) { return select((float16)0, (float16)1, condition); }
CLKIT_INLINE float squared(float3 v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

CLKIT_INLINE float3 weighted_sum(Block block, float16 weights) {
  return (float3)(sum(block.red * weights), sum(block.green * weights), sum(block.blue * weights));
}

// Past the right edge, the last pixel repeats.
CLKIT_INLINE uint4 load_row(global const uchar* picture, PictureLayout layout, int x, int y) {
  uint4 pixels = clkit_load_span(picture, layout, x, y);
  const int count = (layout.row_size - x) / CHANNELS;
  if (count < 2) pixels.y = pixels.x;
  if (count < 3) pixels.z = pixels.y;
  if (count < 4) pixels.w = pixels.z;
  return pixels;
}

CLKIT_INLINE void load_block(global const uchar* picture, PictureLayout layout, int x, int y, Block* block) {
  const uint16 pixels = (uint16)(load_row(picture, layout, x, y), load_row(picture, layout, x, y + 1),
                                 load_row(picture, layout, x, y + 2), load_row(picture, layout, x, y + 3));
  const float16 red = convert_float16(pixels & 255), green = convert_float16(pixels >> 8 & 255),
                blue = convert_float16(pixels >> 16 & 255);
  const float3 mean = (float3)(sum(red), sum(green), sum(blue)) * 0.0625f;
  *block = (Block){red - mean.x, green - mean.y, blue - mean.z, mean};
}

// A colour in units of the codes, not yet rounded.
CLKIT_INLINE float3 to_codes(float3 colour) { return clamp(colour, 0.0f, 255.0f) * (LARGEST_CODE / 255); }

// A decoder widens a code to 8 bits by repeating its top bits.
CLKIT_INLINE int3 widen(float3 codes) { return convert_int3(codes * (float3)(8.25f, 4.0625f, 8.25f)); }

CLKIT_INLINE uint pack(float3 codes) { return codes.x * 2048 + codes.y * 32 + codes.z; }

// Gives each pixel the nearest of the four colours that a decoder makes of the endpoints.
CLKIT_INLINE Encoding encode(Block block, Endpoints ends) {
  // The larger must come first: the other order means three colours and transparent black.
  if (pack(ends.first) < pack(ends.second)) ends = (Endpoints){ends.second, ends.first};
  const int3 first = widen(ends.first), second = widen(ends.second);
  const int3 palette[4] = {first, second, (2 * first + second) / 3, (first + 2 * second) / 3};

  float16 least = INFINITY;
  uint16 indices = 0;
#pragma unroll
  for (uint index = 0; index < 4; ++index) {
    const float3 colour = convert_float3(palette[index]) - block.mean;
    const float16 red = block.red - colour.x, green = block.green - colour.y, blue = block.blue - colour.z;
    const float16 error = red * red + green * green + blue * blue;
    indices = select(indices, (uint16)index, error < least);
    least = min(error, least);
  }
  const uint2 bits =
      (uint2)(pack(ends.first) | pack(ends.second) << 16, sum_bits(indices << as_uint16(2 * LANES)));
  return (Encoding){bits, sum(least)};
}

CLKIT_INLINE Encoding better(Encoding a, Encoding b) { return b.error < a.error ? b : a; }
