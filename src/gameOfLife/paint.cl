#include <clkit/cl/camera.h>

// A work-item for each cell fills a square of `zoom` pixels a side: bright if the cell lives, and otherwise
// with a glow that fades from the last frame in which it did.
kernel void paint(global const uint* board, uint pitch, int width, int height, float frame,
                  global float* last_alive, int zoom, global uint* pixels) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  const bool alive = board[(size_t)y * pitch + x / 32] >> x % 32 & 1;
  if (alive) last_alive[y * width + x] = frame;
  const float glow = exp2(-0.09f * min(frame - last_alive[y * width + x], 200.0f));
  const uint colour =
      alive ? clkit_pixel(255, 240, 170)
            : clkit_pixel(10 + 190 * glow * glow, 12 + 30 * glow, 32 + 260 * glow * (1.25f - glow));
  for (int row = y * zoom; row < (y + 1) * zoom; ++row) {
    for (int column = x * zoom; column < (x + 1) * zoom; ++column)
      pixels[row * width * zoom + column] = colour;
  }
}
