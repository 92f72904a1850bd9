#include <clkit/cl/camera.h>

// Light on a dark ground, which tends to white.
CLKIT_INLINE float lit(float ground, float light) {
  return 255 - (255 - ground) / (1 + light * (1 + 0.6f * light));
}

// One plane of the field, `size` pixels a side: crests in orange and troughs in blue. The ground is lighter
// where the waves are slower than in air. Both arrays are taken from the cell `first` on.
kernel void draw(global const float* field, global const float* courant2, float air, ulong first, int side,
                 int row, global uint* pixels, int size) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size || y >= size) return;

  const float across = (float)x * side / size, down = (float)y * side / size;
  const int left = across, top = down;
  const size_t cell = first + top * row + left;
  const float value = mix(mix(field[cell], field[cell + 1], across - left),
                          mix(field[cell + row], field[cell + row + 1], across - left), down - top);

  const float crest = max(value, 0.0f), trough = max(-value, 0.0f),
              glass = courant2[cell] < 0.99f * air ? 30 : 0;
  pixels[y * size + x] = clkit_pixel(lit(8 + glass, 1.6f * crest + 0.12f * trough),
                                     lit(10 + glass, 0.6f * crest + 0.65f * trough),
                                     lit(22 + glass, 0.15f * crest + 1.6f * trough));
}
