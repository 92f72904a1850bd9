// A work-item for each pixel follows its ray from front to back, a step of one voxel at a time. Each point
// adds its own light, and hides some of what lies behind it (Max, 1995).
//
// Positions are in voxels, whose centres are the whole numbers. Values go from 0 to 1, and those on the
// volume's faces are 0. IMAGE is 1 if the volume is an image, and SKIPPING is 1 to jump over empty bricks.
//
// Example defines: IMAGE=0 SKIPPING=0 BRICK=8 COLOURS=256
// Example defines: IMAGE=1 SKIPPING=1 BRICK=8 COLOURS=256
#include <clkit/cl/bytes.h>

typedef struct {
  float4 eye, corner, right, down;  // the ray of a pixel goes towards corner + x * right + y * down
  int4 size;                        // of the volume
  int width, height;
} View;

#if IMAGE
#define VOLUME read_only image3d_t
constant sampler_t blend = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

CLKIT_INLINE float value_at(VOLUME volume, int3 size, float3 position) {
  (void)size;
  return read_imagef(volume, blend, (float4)(position + 0.5f, 0)).x;
}
#else
#define VOLUME global const float*

// What the sampler does: a blend of the eight voxels around the position.
CLKIT_INLINE float value_at(VOLUME volume, int3 size, float3 position) {
  const int3 low = min(convert_int3(position), size - 2);
  const float3 share = position - convert_float3(low);
  global const float* near = volume + (low.z * size.y + low.y) * size.x + low.x;
  global const float* far = near + size.y * size.x;
  const float4 square = mix((float4)(vload2(0, near), vload2(0, near + size.x)),
                            (float4)(vload2(0, far), vload2(0, far + size.x)), share.z);
  const float2 line = mix(square.lo, square.hi, share.y);
  return mix(line.x, line.y, share.x);
}
#endif

// The light that one step gives off, and in w the share that it absorbs.
CLKIT_INLINE float4 colour_of(global const float4* colours, float value) {
  const float place = value * (COLOURS - 1);
  const int entry = min((int)place, COLOURS - 2);
  return mix(colours[entry], colours[entry + 1], place - entry);
}

// How far along the ray it enters a box, and how far it leaves.
CLKIT_INLINE float2 cross_box(float3 eye, float3 inverse_direction, float3 low, float3 high) {
  const float3 to_low = (low - eye) * inverse_direction, to_high = (high - eye) * inverse_direction;
  const float3 enter = min(to_low, to_high), leave = max(to_low, to_high);
  return (float2)(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

kernel void render(VOLUME volume, global const uchar* bricks, global const float4* colours, View view,
                   global uint* pixels) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= view.width || y >= view.height) return;

  const int3 size = view.size.xyz, brick_count = (size + BRICK - 1) / BRICK;
  const float3 eye = view.eye.xyz,
               direction = normalize((view.corner + (float)x * view.right + (float)y * view.down).xyz);
  const float3 inverse_direction = 1 / copysign(fabs(direction) + 1e-12f, direction);
  const float2 inside = cross_box(eye, inverse_direction, 0, convert_float3(size - 1));

  float3 light = 0;
  float transparency = 1;
  for (float distance = ceil(inside.x); distance < inside.y;) {
    // Go on to the end of this brick, or of the whole volume.
    float end = inside.y;
    if (SKIPPING) {
      const int3 brick =
          clamp(convert_int3((eye + distance * direction) * (1.0f / BRICK)), (int3)0, brick_count - 1);
      const float3 low = convert_float3(brick * BRICK);
      end = max(ceil(min(cross_box(eye, inverse_direction, low, low + BRICK).y, end)), distance + 1);
      if (!bricks[(brick.z * brick_count.y + brick.y) * brick_count.x + brick.x]) distance = end;
    }
    for (; distance < end; distance += 1) {
      const float4 colour = colour_of(colours, value_at(volume, size, eye + distance * direction));
      light += transparency * colour.xyz;
      transparency -= transparency * colour.w;
    }
  }
  pixels[y * view.width + x] = clkit_floats_to_word((float4)(clamp(255 * light, 0.0f, 255.0f), 255));
}
