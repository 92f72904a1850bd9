// Draws the balls without sorting them. A pixel keeps the greatest of their marks, whose high bits say how
// near the ball's surface is there, and whose low bits hold its colour and its light.
#include <clkit/cl/camera.h>

// `reach` is how far from the middle a ball may be.
kernel void mark_balls(global const float4* positions, uint n, Camera camera, float reach,
                       global uint* marks) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const float3 centre = clkit_project(camera, positions[i].xyz);
  const float radius = max(camera.scale / 2, 0.75f), per_pixel = 1 / radius;
  if (!(fabs(centre.z) < reach * camera.scale && fabs(centre.x) + fabs(centre.y) < 1e6f)) return;
  const float depth_unit = (1 << 19) / (reach * camera.scale + radius);
  const uint layer = (uint)(positions[i].w * 10 / n) % 5;

  const int left = max((int)(centre.x - radius), 0), right = min((int)(centre.x + radius), camera.width - 1);
  const int top = max((int)(centre.y - radius), 0), bottom = min((int)(centre.y + radius), camera.height - 1);
  const uint nearest = (int)((centre.z + radius) * depth_unit) + (1 << 20);
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      global uint* pixel = &marks[row * camera.width + column];
      const float x = (column - centre.x) * per_pixel, y = (row - centre.y) * per_pixel;
      if (*pixel >> 11 > nearest || x * x + y * y >= 1) continue;
      const float z = native_sqrt(1 - x * x - y * y), light = max(0.74f * z - 0.3f * x - 0.6f * y, 0.0f);
      const uint depth = (int)((centre.z + radius * z) * depth_unit) + (1 << 20);
      const uint mark = depth << 11 | layer << 8 | (int)(76 + 178 * light);
      if (mark > *pixel) atomic_max(pixel, mark);
    }
  }
}

constant float layer_colours[5][3] = {
    {40, 90, 200}, {30, 180, 200}, {245, 240, 220}, {255, 190, 50}, {235, 70, 60}};

// Turns each mark into its colour.
kernel void shade(global uint* pixels, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  constant float* colour = layer_colours[pixels[i] >> 8 & 7];
  const float light = (pixels[i] & 255) / 255.0f;
  pixels[i] = pixels[i] == 0 ? clkit_pixel(16, 25, 34)
                             : clkit_pixel(light * colour[0], light * colour[1], light * colour[2]);
}

// The balls that are seen near the pointer take on its velocity, which is in pixels for each step. A ball
// that went much faster than the limit would pass through others.
kernel void stir(global const float4* positions, global float4* velocities, uint n, Camera camera,
                 float2 pointer, float2 velocity) {
  const uint i = get_global_id(0);
  if (i >= n || distance(clkit_project(camera, positions[i].xyz).xy, pointer) > 0.1f * camera.height) return;
  const float3 push =
      (velocity.x * camera.right.xyz + velocity.y * camera.down.xyz) / (camera.scale * camera.scale);
  velocities[i].xyz = push / max(length(push) / 0.15f, 1.0f);
}
