// The correlation filter: what it remembers of the target, and where it finds it again.
// Example defines: SIDE=128 CHANNELS=3

#include "window.h"

#define DISTANCE_COST 0.2f  // the share that a peak loses at the limit of the search, against look-alikes
#define FIRST_LOOK 0.2f     // the share of the model that is never replaced, against drift
#define FADE 2.0f           // cells, over which the mask falls outside the box

// 1 on the target and 0 around it, so that the model holds no background to cling to.
CLKIT_INLINE float mask(int2 cell, float2 half_size) {
  const float2 offset = fabs((float2)(from_middle(cell.x), from_middle(cell.y)));
  const float2 inside = clamp((half_size + FADE - offset) / FADE, 0.0f, 1.0f);
  return inside.x * inside.y;
}

// Blends the features into the running average; a `rate` of 1 starts afresh.
kernel void learn(global const float2* features, float2 half_size, float rate, global float2* first,
                  global float2* model) {
  const int2 cell = own_cell();
  const int i = index_of(get_global_id(2), cell);
  const float2 seen = mask(cell, half_size) * features[i];
  if (rate == 1) first[i] = model[i] = seen;
  model[i] = mix(model[i], mix(seen, first[i], FIRST_LOOK), rate);
}

// For a column of a plane: the sums of features * model, of features squared, and of model squared.
kernel void compare(global const float2* features, float2 half_size, global const float2* model,
                    global float4* sums) {
  const int column = get_global_id(0), plane = get_global_id(1);
  const int first_row = max(0, SIDE / 2 - (int)(half_size.y + FADE));
  float4 sum = 0;
  for (int2 cell = (int2)(column, first_row); cell.y < SIDE - first_row; ++cell.y) {
    const float2 seen = mask(cell, half_size) * features[index_of(plane, cell)],
                 known = model[index_of(plane, cell)];
    sum += (float4)(dot(seen, known), dot(seen, seen), dot(known, known), 0);
  }
  sums[plane * SIDE + column] = sum;
}

// The filter of Bolme and others (2010), on spectra: bell * sum(window * conj(model)) / (sum |model|^2 +
// damping). The division flattens the model's spectrum, which sharpens the peak.
kernel void correlate(global const float2* windows, global const float2* model, global const float* bell,
                      float damping, global float2* responses) {
  const int2 cell = own_cell();
  const int window = get_global_id(2);
  float2 sum = 0;
  float power = damping;
#pragma unroll
  for (int c = 0; c < CHANNELS; ++c) {
    const float2 w = windows[index_of(window * CHANNELS + c, cell)], m = model[index_of(c, cell)];
    sum += (float2)(w.x * m.x + w.y * m.y, w.y * m.x - w.x * m.y);
    power += m.x * m.x + m.y * m.y;
  }
  responses[index_of(window, cell)] = sum * (bell[cell.x] * bell[cell.y] / power);
}

CLKIT_INLINE float response_at(global const float2* responses, int window, int2 shift) {
  return responses[index_of(window, shift & (SIDE - 1))].x;
}

// The top of the parabola through three values: where it is, and how far above the middle one.
CLKIT_INLINE float2 summit(float before, float middle, float after) {
  const float slope = (after - before) / 2, bend = 2 * middle - before - after;
  const float offset = bend > 0 ? clamp(slope / bend, -0.5f, 0.5f) : 0;
  return (float2)(offset, offset * slope / 2);
}

// For each column of a response, within `reach` cells: its best shift, to a fraction of a cell, and its
// height.
kernel void find_peaks(global const float2* responses, int reach, global float4* peaks) {
  const int column = get_global_id(0), window = get_global_id(1);
  int2 best = 0;
  float best_merit = -INFINITY, best_share = 0;
  for (int2 shift = (int2)(column - SIDE / 2, -reach); shift.y <= reach && (int)abs(shift.x) <= reach;
       ++shift.y) {
    const float share = 1 - DISTANCE_COST * (shift.x * shift.x + shift.y * shift.y) / (reach * reach);
    const float merit = share * response_at(responses, window, shift);
    if (merit > best_merit) best = shift, best_merit = merit, best_share = share;
  }

  const int2 right = (int2)(1, 0), down = (int2)(0, 1);
  const float top = response_at(responses, window, best);
  const float2 x =
      summit(response_at(responses, window, best - right), top, response_at(responses, window, best + right));
  const float2 y =
      summit(response_at(responses, window, best - down), top, response_at(responses, window, best + down));
  peaks[window * SIDE + column] =
      (float4)(best.x + x.x, best.y + y.x, best_merit, best_share * (top + x.y + y.y));
}
