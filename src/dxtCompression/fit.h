// Ways to choose a block's endpoints. All four colours of a block lie on the line between them.
#pragma once

#include "block.h"

// The direction in which the colours spread most, as a unit vector: power iteration on their covariance.
CLKIT_INLINE float3 principal_axis(Block block) {
  const float3 red = weighted_sum(block, block.red), green = weighted_sum(block, block.green),
               blue = weighted_sum(block, block.blue);
  float3 axis = red.x >= green.y && red.x >= blue.z ? red : green.y >= blue.z ? green : blue;
#pragma unroll
  for (int round = 0; round < 4; ++round) {
    axis = red * axis.x + green * axis.y + blue * axis.z;
    axis *= rsqrt(squared(axis) + 1e-20f);  // a block of one colour keeps the axis 0
  }
  return axis;
}

CLKIT_INLINE float16 project(Block block, float3 axis) {
  return block.red * axis.x + block.green * axis.y + block.blue * axis.z;
}

CLKIT_INLINE float greatest(float16 lanes) {
  const float8 halves = max(lanes.lo, lanes.hi);
  const float4 quarters = max(halves.lo, halves.hi);
  return max(max(quarters.x, quarters.y), max(quarters.z, quarters.w));
}

// The line ends where the pixels' shadows on the axis do.
CLKIT_INLINE Endpoints range_fit(Block block, float3 axis) {
  const float16 along = project(block, axis);
  return (Endpoints){rint(to_codes(block.mean - greatest(-along) * axis)),
                     rint(to_codes(block.mean + greatest(along) * axis))};
}

// The best endpoints, once each pixel has its place on the line: 0, 1/3, 2/3 or 1.
CLKIT_INLINE Endpoints least_squares_fit(Block block, float16 places) {
  const float centre = sum(places) * 0.0625f, spread = sum((places - centre) * (places - centre));
  const float3 slope = weighted_sum(block, places - centre) / (spread + 1e-6f);
  const float3 first = to_codes(block.mean - centre * slope),
               second = to_codes(block.mean + (1 - centre) * slope);

  // The nearest codes need not be the best pair, so each channel tries both neighbours of both ends.
  Endpoints best = {0, 0};
  float3 least = INFINITY;
#pragma unroll
  for (int choice = 0; choice < 4; ++choice) {
    const Endpoints ends = {min(floor(first) + (choice & 1), LARGEST_CODE),
                            min(floor(second) + (choice >> 1), LARGEST_CODE)};
    const float3 start = convert_float3(widen(ends.first)), run = convert_float3(widen(ends.second)) - start;
    const float3 offset = start + centre * run - block.mean, tilt = run - slope;
    const float3 error = 16 * offset * offset + spread * tilt * tilt;
    best = (Endpoints){error < least ? ends.first : best.first, error < least ? ends.second : best.second};
    least = min(error, least);
  }
  return best;
}

// Each pixel's position, from 0 to 15, in the order along the axis.
CLKIT_INLINE int16 rank_pixels(Block block, float3 axis) {
  // Whole numbers with the lane in their low bits, so that no two are equal.
  const int16 keys = convert_int16(project(block, axis) * 4096) * 16 + LANES;
  int others[16];
  vstore16(keys, 0, others);
  int16 ranks = 0;
#pragma unroll
  for (int i = 0; i < 16; ++i) ranks = select(ranks, ranks + 1, others[i] < keys);
  return ranks;
}
