// From a frame to the features that are correlated: the direction of the edge in each cell.
// A window is SIDE x SIDE cells in each of CHANNELS planes.
// Example defines: SIDE=128 CHANNELS=3 MOST_WINDOWS=16

#include "window.h"

#define MOST_TAPS 8  // along each side of a cell; a larger cell skips pixels

// A rectangle of the frame, which is all that has been uploaded. The same in frame_upload.hpp.
typedef struct {
  int left, top, width, height;
} Crop;

// Each window's centre, then the size of its cells. As an argument, it needs no copy of its own.
typedef struct {
  float of[MOST_WINDOWS][4];
} Poses;

// The pixels that a cell covers along one axis.
typedef struct {
  float from, to;
  int first, step;
} Footprint;

CLKIT_INLINE Footprint footprint(float centre, float cell_size) {
  const float size = max(cell_size, 1.0f), from = centre - size / 2;
  const Footprint along = {from, from + size, (int)from - (from < 0), 1 + (int)(size / MOST_TAPS)};
  return along;
}

CLKIT_INLINE float coverage(Footprint along, int pixel) {
  const float start = pixel, end = pixel + along.step;
  return (end < along.to ? end : along.to) - (start > along.from ? start : along.from);
}

// Each cell gets the mean of the pixels that it covers.
kernel void resample(global const uchar* pixels, Crop crop, Poses poses, global float* cells) {
  const int2 cell = own_cell();
  const int window = get_global_id(2);
  const float4 pose =
      (float4)(poses.of[window][0], poses.of[window][1], poses.of[window][2], poses.of[window][3]);
  const Footprint across = footprint(pose.x - crop.left + pose.z * from_middle(cell.x), pose.z);
  const Footprint down = footprint(pose.y - crop.top + pose.w * from_middle(cell.y), pose.w);

  float sums[CHANNELS] = {0};
  for (int y = down.first; y < down.to; y += down.step) {
    global const uchar* row = pixels + clamp(y, 0, crop.height - 1) * crop.width * CHANNELS;
    for (int x = across.first; x < across.to; x += across.step) {
      const float weight = coverage(down, y) * coverage(across, x);
      global const uchar* pixel = row + clamp(x, 0, crop.width - 1) * CHANNELS;
#pragma unroll
      for (int c = 0; c < CHANNELS; ++c) sums[c] += weight * pixel[c];
    }
  }
  const float scale = 1 / ((across.to - across.from) * (down.to - down.from));
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) cells[index_of(window * CHANNELS + c, cell)] = scale * sums[c];
}

// Sobel's, in grey levels from one cell to the next.
CLKIT_INLINE float2 gradient(global const float* cell) {
  const float falling = cell[SIDE + 1] - cell[-SIDE - 1], rising = cell[-SIDE + 1] - cell[SIDE - 1];
  return (float2)(falling + rising + 2 * (cell[1] - cell[-1]),
                  falling - rising + 2 * (cell[SIDE] - cell[-SIDE])) /
         8;
}

// A gradient is a complex number, and the real part of a complex correlation sums dot products.
// Dividing by its length takes out the lighting; `faint` keeps noise from growing into edges.
kernel void find_edges(global const float* cells, float faint, global float2* features) {
  const int2 cell = own_cell();
  const int window = get_global_id(2);
  const bool is_inside = min(cell.x, cell.y) > 0 && max(cell.x, cell.y) < SIDE - 1;

  float2 gradients[CHANNELS];
  float energy = CHANNELS * faint * faint;
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    gradients[c] = is_inside ? gradient(cells + index_of(window * CHANNELS + c, cell)) : (float2)0;
    energy += gradients[c].x * gradients[c].x + gradients[c].y * gradients[c].y;
  }
  const float scale = 1 / sqrt(energy);
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) features[index_of(window * CHANNELS + c, cell)] = gradients[c] * scale;
}
