// Each pixel is a complex number c. From z = 0, repeat z = z^2 + c, and count until z escapes.
//
// The iteration is chaotic: one different rounding can change the count. So each multiply-add is an
// explicit fma, which every device rounds as the host does.
//
// Example defines: CLKIT_CPU=1
#include <clkit/cl/camera.h>

#define ESCAPED 256.0f  // the square of the radius beyond which z has escaped
#define BATCH 16

typedef struct {
  float left, top, pixel;  // c at the first pixel, and the distance to the next
  int width, height, limit;
} View;

CLKIT_INLINE float2 point_at(View view, int x, int y) {
  return (float2)(fma((float)x, view.pixel, view.left), fma((float)-y, view.pixel, view.top));
}

CLKIT_INLINE float2 iterate(float2 z, float2 c) {
  return (float2)(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y));
}

CLKIT_INLINE float norm(float2 z) { return fma(z.x, z.x, z.y * z.y); }

// Goes on from `count`. The fraction tells how far z overshot, which hides the bands between counts.
CLKIT_INLINE float escape_time(float2 z, float2 c, int count, int limit) {
  for (; count < limit; ++count) {
    if (norm(z) > ESCAPED) return count - log2(log2(norm(z)) / log2(ESCAPED));
    z = iterate(z, c);
  }
  return limit;
}

// A work-item for each pixel. The range has two dimensions, and so has a work-item's id.
kernel void simple(global float* times, View view) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= view.width || y >= view.height) return;
  times[y * view.width + x] = escape_time(0, point_at(view, x, y), 0, view.limit);
}

// The test costs as much as the iteration. So test after a batch, and go over only the last one again.
kernel void batched(global float* times, View view) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= view.width || y >= view.height) return;

  const float2 c = point_at(view, x, y);
  float2 z = 0;
  int count = 0;
  for (; count + BATCH <= view.limit; count += BATCH) {
    float2 ahead = z;
#pragma unroll
    for (int i = 0; i < BATCH; ++i) ahead = iterate(ahead, c);
    if (!(norm(ahead) <= ESCAPED)) break;  // it may have overflowed to NaN
    z = ahead;
  }
  times[y * view.width + x] = escape_time(z, c, count, view.limit);
}

// The set is black. Around it the colours go round a wheel of five, ever more slowly.
constant float wheel[5][3] = {{2, 6, 40}, {24, 92, 200}, {236, 252, 255}, {255, 168, 16}, {110, 10, 40}};

kernel void paint(global const float* times, View view, float first_turn, global uint* pixels) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= view.width || y >= view.height) return;

  // A float's bits are close to its logarithm to base 2, and much cheaper on a CPU.
  const float time = times[y * view.width + x], depth = max(time, 0.0f) / 22;
  const float turn = first_turn + (as_int(1 + depth * native_sqrt(depth)) - as_int(1.0f)) * 0x1p-23f;
  const int stop = turn;
  constant float *from = wheel[stop % 5], *to = wheel[(stop + 1) % 5];
  const float share = turn - stop, light = time < view.limit;
  pixels[y * view.width + x] = clkit_pixel(light * (from[0] + share * (to[0] - from[0])),
                                           light * (from[1] + share * (to[1] - from[1])),
                                           light * (from[2] + share * (to[2] - from[2])));
}

#if CLKIT_CPU
// The same batches, with 16 pixels of a row in the lanes of a vector.
kernel void vectors(global float* times, View view) {
  const int first = get_global_id(0) * 16, y = get_global_id(1);
  if (first >= view.width || y >= view.height) return;

  const int16 lane = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const float16 cx = fma(convert_float16(first + lane), (float16)view.pixel, (float16)view.left);
  const float16 cy = point_at(view, first, y).y;
  float16 zx = 0, zy = 0;
  int16 count = 0, inside = -1;
  for (int done = 0; done + BATCH <= view.limit && any(inside); done += BATCH) {
    float16 ahead_x = zx, ahead_y = zy;
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      const float16 twice_x = ahead_x + ahead_x;
      ahead_x = fma(ahead_x, ahead_x, fma(-ahead_y, ahead_y, cx));
      ahead_y = fma(twice_x, ahead_y, cy);
    }
    inside = fma(ahead_x, ahead_x, ahead_y * ahead_y) <= ESCAPED;
    zx = inside ? ahead_x : zx;
    zy = inside ? ahead_y : zy;
    count += inside & BATCH;
  }

  float last_x[16], last_y[16];
  int counts[16];
  vstore16(zx, 0, last_x);
  vstore16(zy, 0, last_y);
  vstore16(count, 0, counts);
  for (int i = 0; i < min(16, view.width - first); ++i) {
    times[y * view.width + first + i] =
        escape_time((float2)(last_x[i], last_y[i]), point_at(view, first + i, y), counts[i], view.limit);
  }
}
#endif
