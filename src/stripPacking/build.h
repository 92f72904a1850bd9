// Builds a layout from a plan: again and again, the lowest gap gets the shape that suits it best.
#pragma once

#include "skyline.h"

// A plan is a key for each shape. From the top, a key's bits say: placed already; how well it suits
// the gap; its priority, which breaks ties; which shape it is. So the best shape is the largest key.
#define SHAPE_BITS 13
#define PRIORITY_BITS 15
#define SHAPE_MASK ((1 << SHAPE_BITS) - 1)
#define POINT (1 << (SHAPE_BITS + PRIORITY_BITS))
#define PLACED INT_MIN

// Shapes are compared LANES at a time.
typedef CLKIT_JOIN(int, LANES) Lanes;

typedef struct {
  global const Lanes* widths;  // rising; the last lanes are wider than any strip
  global const Lanes* heights;
  global const int* twins;  // the same part turned, or the shape itself
  int shape_count, part_count;
  int width;
  int snug;  // a part that leaves no more than this beside it nearly fills its gap
} Strip;

typedef struct {
  float left_over;  // the area of the parts that did not fit under the ceiling
  int height;
} Outcome;

CLKIT_INLINE int vector_count(Strip strip) { return strip.shape_count / LANES + 1; }

CLKIT_INLINE int2 size_of(Strip strip, int shape) {
  return (int2)(((global const int*)strip.widths)[shape], ((global const int*)strip.heights)[shape]);
}

CLKIT_INLINE global int* key_of(global Lanes* plan, uint shape) {
  return (global int*)(plan + shape / LANES * STRIDE) + shape % LANES;
}

CLKIT_INLINE int largest_lane(Lanes lanes) {
#if LANES == 16
  const int8 eight = max(lanes.lo, lanes.hi);
  const int4 four = max(eight.lo, eight.hi);
#else
  const int4 four = lanes;
#endif
  return max(max(four.x, four.y), max(four.z, four.w));
}

// The key of the best shape for the gap, or 0 if none fits. Points go to whatever keeps the skyline
// simple. A true comparison of vectors has every bit set, so `&` takes the place of a branch.
CLKIT_INLINE int best_key(Strip strip, global const Lanes* plan, Gap gap) {
  Lanes best = 0;
  for (int i = 0;; ++i) {
    const Lanes spare = gap.width - strip.widths[i], height = strip.heights[i];
    const Lanes level_left = height == gap.left, level_right = height == gap.right;
    const Lanes points = ((spare <= strip.snug) & POINT) + ((spare == 0) & (2 * POINT)) +
                         ((level_left | level_right) & (2 * POINT)) +
                         (level_left & level_right & (spare == 0) & POINT);
    best = max(best, (plan[i * STRIDE] + points) & (spare >= 0) & (height <= gap.room));
    if (size_of(strip, i * LANES + LANES - 1).x > gap.width) return largest_lane(best);
  }
}

// Takes the marks off the plan, and returns the area of the parts that had none.
CLKIT_INLINE float release(Strip strip, global Lanes* plan, int unplaced) {
  float area = 0;
  for (int shape = 0; unplaced > 0; ++shape) {
    if (*key_of(plan, shape) < 0 || strip.twins[shape] < shape) continue;
    const int2 size = size_of(strip, shape);
    area += (float)size.x * size.y;
    --unplaced;
  }
  for (int i = 0; i < vector_count(strip); ++i) plan[i * STRIDE] &= ~PLACED;
  return area;
}

// `corners`, unless it is null, gets the place of each shape that is used.
CLKIT_INLINE Outcome build(Strip strip, global Lanes* plan, global int2* segments, int ceiling,
                           global int2* corners) {
  Skyline skyline = flat_skyline(segments, strip.width);
  int unplaced = strip.part_count, height = 0;
  while (unplaced > 0) {
    const Gap gap = lowest_gap(&skyline, ceiling);
    const int key = best_key(strip, plan, gap), shape = key & SHAPE_MASK;
    if (key == 0 && skyline.count == 1) break;

    // A gap that nothing fits is waste, up to its lower side. A part goes against the side that it
    // is level with, or else the higher one.
    const int2 size = key == 0 ? (int2)(gap.width, min(gap.left, gap.right)) : size_of(strip, shape);
    const bool at_left = size.y == gap.left || (size.y != gap.right && gap.left >= gap.right);
    raise_gap(&skyline, gap, size.x, size.y, at_left);
    if (key == 0) continue;

    *key_of(plan, shape) |= PLACED;
    *key_of(plan, strip.twins[shape]) |= PLACED;
    if (corners) corners[shape] = (int2)(at_left ? gap.x : gap.x + gap.width - size.x, gap.y);
    height = max(height, gap.y + size.y);
    --unplaced;
  }
  const Outcome outcome = {release(strip, plan, unplaced), height};
  return outcome;
}
