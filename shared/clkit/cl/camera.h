// For kernels that draw: the camera that clkit::Orbit gives, and the pixels that a Viewer shows.
#pragma once

typedef struct {
  float4 right, down, nearer;
  float scale;  // pixels for each unit of length
  int width, height;
} Camera;

// The column and the row of a point, and in z how much nearer it is than the middle, in pixels too.
CLKIT_INLINE float3 clkit_project(Camera camera, float3 point) {
  const float4 place = (float4)(point, 1);
  return (float3)(dot(camera.right, place), dot(camera.down, place), dot(camera.nearer, place));
}

// From red, green and blue, which are clamped to 0 to 255.
CLKIT_INLINE uint clkit_pixel(float red, float green, float blue) {
  return (uint)(int)clamp(red, 0.0f, 255.0f) | (uint)(int)clamp(green, 0.0f, 255.0f) << 8 |
         (uint)(int)clamp(blue, 0.0f, 255.0f) << 16 | 255u << 24;
}
