// Makes a frame of RGBA from a part of a picture in any layout.
//
// Example defines: T=uchar
#include <clkit/cl/camera.h>

typedef struct {
  int width, height;
  uint column_step, row_step, colour_step;  // the last is 0 for grey
} Layout;

// A frame's pixel covers a square of the picture, `step` a side, and is the mean of taps x taps points in it.
// The columns before `split` come from `before`.
kernel void present(global const T* before, global const T* after, Layout layout, float2 corner, float step,
                    int taps, int split, global uint* frame, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float red = 0, green = 0, blue = 0;
  for (int j = 0; j < taps; ++j) {
    for (int i = 0; i < taps; ++i) {
      const float column = corner.x + step * (x + (i + 0.5f) / taps),
                  row = corner.y + step * (y + (j + 0.5f) / taps);
      if (column < 0 || row < 0 || column >= layout.width || row >= layout.height) continue;
      global const T* pixel =
          (x < split ? before : after) + (size_t)row * layout.row_step + (size_t)column * layout.column_step;
      red += pixel[0];
      green += pixel[layout.colour_step];
      blue += pixel[2 * (size_t)layout.colour_step];
    }
  }
  const float share = 1.0f / (taps * taps);
  frame[y * width + x] =
      x == split - 1 ? UINT_MAX : clkit_pixel(share * red + 0.5f, share * green + 0.5f, share * blue + 0.5f);
}
