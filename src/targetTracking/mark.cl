#include <clkit/cl/camera.h>

// Copies a grey or RGB frame, with a line around the box, whose sides are left, top, right and bottom.
kernel void mark(global const uchar* frame, int width, int height, int channels, int4 box, int is_lost,
                 global uint* pixels) {
  const int x = get_global_id(0), y = get_global_id(1), line = 1 + width / 640;
  if (x >= width || y >= height) return;

  global const uchar* pixel = frame + (y * width + x) * channels;
  const int outside = max(max(box.x - x, x + 1 - box.z), max(box.y - y, y + 1 - box.w));
  const bool on_line = outside > 0 && outside <= line && !(is_lost && (x + y) / (4 * line) % 2 == 1);
  pixels[y * width + x] = on_line ? clkit_pixel(is_lost ? 255 : 0, is_lost ? 0 : 255, 0)
                                  : clkit_pixel(pixel[0], pixel[channels / 3], pixel[channels - 1]);
}
