// Example defines: RADIUS=8
#include "planes.h"

// A work-item for each result, with the whole square of weights.
kernel void convolve_square(global const float* in, constant float* taps, global float* out, int2 size) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  float sum = 0;
  for (int i = 0; i < TAPS; ++i) {
    float row_sum = 0;
    for (int j = 0; j < TAPS; ++j) row_sum += taps[j] * in[index_of(x + RADIUS - j, y + RADIUS - i, size)];
    sum += taps[i] * row_sum;
  }
  out[index_of(x, y, size)] = sum;
}

// One of two passes. `along` is (0, 1) for the columns and (1, 0) for the rows.
kernel void convolve_axis(global const float* in, constant float* taps, global float* out, int2 size,
                          int2 along) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= size.x || y >= size.y) return;
  float sum = 0;
  for (int i = 0; i < TAPS; ++i)
    sum += taps[i] * in[index_of(x + (RADIUS - i) * along.x, y + (RADIUS - i) * along.y, size)];
  out[index_of(x, y, size)] = sum;
}
