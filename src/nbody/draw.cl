// Each star adds light to the pixels around it. Sums of integers do not depend on their order.
#include <clkit/cl/camera.h>

#define UNIT 4096.0f  // of light

// A sharp point and a faint halo. Each galaxy has a plane of its own in `light`.
kernel void shine(global const float4* bodies, uint n, Camera camera, global uint* light) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const float3 star = clkit_project(camera, bodies[i].xyz);
  if (!(star.x > 4 && star.x < camera.width - 4 && star.y > 4 && star.y < camera.height - 4)) return;

  const float brightness = UNIT * min(36000.0f / n, 3.0f);
  light += i % 2 * camera.width * camera.height;
  for (int row = (int)star.y - 3; row <= (int)star.y + 3; ++row) {
    for (int column = (int)star.x - 3; column <= (int)star.x + 3; ++column) {
      const float spread =
          1 + 1.5f * ((column - star.x) * (column - star.x) + (row - star.y) * (row - star.y));
      atomic_add(&light[row * camera.width + column], (uint)(brightness * rsqrt(spread) / spread + 0.5f));
    }
  }
}

// Much light tends to white. The planes are left dark for the next frame.
kernel void expose(global uint* light, global uint* pixels, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float blue = light[i] / UNIT, orange = light[count + i] / UNIT;
  pixels[i] = clkit_pixel(255 - 251 / (1 + 0.18f * blue + 0.78f * orange),
                          255 - 250 / (1 + 0.36f * blue + 0.37f * orange),
                          255 - 241 / (1 + 0.78f * blue + 0.15f * orange));
  light[i] = light[count + i] = 0;
}
