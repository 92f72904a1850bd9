// Draws a mesh of small triangles. A pixel keeps the greatest of their marks, whose high bits say how near
// the triangle is there, and whose low byte holds its light.
#include <clkit/cl/camera.h>

#define MIDDLE (1 << 23)  // of the depths

// Twice the area of the triangle a, b, p, with a sign for the side of ab that p is on.
CLKIT_INLINE float side(float3 a, float3 b, float x, float y) {
  return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

// The volume's z axis points up, as the camera's y does.
CLKIT_INLINE float3 project(Camera camera, float4 vertex) {
  return clkit_project(camera, (float3)(vertex.x, vertex.z, -vertex.y));
}

// `reach` is how far from the middle a vertex may be.
kernel void mark_triangles(global const float4* vertices, global const uint* indices, uint count,
                           Camera camera, float reach, global uint* marks) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const float3 a = project(camera, vertices[indices[3 * i]]),
               b = project(camera, vertices[indices[3 * i + 1]]),
               c = project(camera, vertices[indices[3 * i + 2]]);
  const float3 normal = cross(b - a, c - a), low = min(min(a, b), c), high = max(max(a, b), c);
  if (!(fabs(normal.z) > 1e-6f)) return;
  const float facing = copysign(native_rsqrt(dot(normal, normal)), normal.z);
  const uint light =
      (int)(60 + 190 * max(facing * (0.8f * normal.z - 0.36f * normal.x - 0.48f * normal.y), 0.0f));
  const float per_area = 1 / normal.z, depth_unit = (MIDDLE - 1) / (reach * camera.scale);

  for (int y = max((int)ceil(low.y), 0); y <= min((int)high.y, camera.height - 1); ++y) {
    for (int x = max((int)ceil(low.x), 0); x <= min((int)high.x, camera.width - 1); ++x) {
      const float u = side(b, c, x, y) * per_area, v = side(c, a, x, y) * per_area, w = 1 - u - v;
      if (min(min(u, v), w) < -1e-4f) continue;
      const uint mark = (uint)((int)((u * a.z + v * b.z + w * c.z) * depth_unit) + MIDDLE) << 8 | light;
      if (mark > marks[y * camera.width + x]) atomic_max(&marks[y * camera.width + x], mark);
    }
  }
}

// Turns each mark into its colour, from gold in front to blue behind.
kernel void shade(global uint* pixels, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float light = pixels[i] & 255,
              near = clamp(2.2f * ((float)(pixels[i] >> 8) / MIDDLE - 1), 0.0f, 1.0f);
  pixels[i] = pixels[i] == 0 ? clkit_pixel(16, 20, 30)
                             : clkit_pixel(light * (0.15f + 0.9f * near), light * (0.35f + 0.45f * near),
                                           light * (0.7f - 0.3f * near));
}
