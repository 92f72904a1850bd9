// Each work-item owns one plan of the population, and improves it by simulated annealing.
// Example defines: LANES=4
// Example defines: LANES=16 CLKIT_CPU=1

#include "build.h"

#define NOISE 0.3f  // the share of a new priority that is chance; the rest is the part's size

// The same in search.cpp.
typedef struct {
  int shape_count, part_count, segment_count;
  int width, snug;
  float largest_girth;  // width plus height
} Problem;

// How a plan stands after a round. The same in search.cpp.
typedef struct {
  Outcome outcome;
  int built;
} Report;

// A PCG generator (O'Neill, 2014). Returns from 0 up to, but not including, 1.
CLKIT_INLINE float chance(uint* state) {
  *state = *state * 747796405u + 2891336453u;
  const uint word = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737u;
  return ((word >> 22 ^ word) >> 9) * 0x1p-23f;
}

CLKIT_INLINE uint own_stream(uint seed) { return seed ^ (uint)get_global_id(0) * 0x9e3779b9u; }

CLKIT_INLINE global Lanes* plan_of(Strip strip, global int* plans, int item) {
  return (global Lanes*)plans + FIRST(item, vector_count(strip));
}

CLKIT_INLINE Strip strip_of(Problem problem, global const int* shapes) {
  global const Lanes* widths = (global const Lanes*)shapes;
  const int vectors = problem.shape_count / LANES + 1;
  const Strip strip = {widths,
                       widths + vectors,
                       (global const int*)(widths + 2 * vectors),
                       problem.shape_count,
                       problem.part_count,
                       problem.width,
                       problem.snug};
  return strip;
}

// Large parts tend to go first, which leaves the small ones to level the top.
CLKIT_INLINE int new_key(Problem problem, Strip strip, int shape, uint* random) {
  const float2 size = convert_float2(size_of(strip, shape));
  const float priority = mix((size.x + size.y) / problem.largest_girth, chance(random), NOISE);
  return (1 + (int)(priority * ((1 << PRIORITY_BITS) - 4))) << SHAPE_BITS | shape;
}

kernel void invent(Problem problem, global const int* shapes, global int* plans, uint seed) {
  const Strip strip = strip_of(problem, shapes);
  global Lanes* plan = plan_of(strip, plans, get_global_id(0));
  uint random = own_stream(seed);
  for (int shape = 0; shape < vector_count(strip) * LANES; ++shape)
    *key_of(plan, shape) = shape < strip.shape_count ? new_key(problem, strip, shape, &random) : 0;
}

// Builds the plan as it is, then tries `trials` small changes. It stops once every part fits.
kernel void improve(Problem problem, global const int* shapes, global int* plans, global int2* skylines,
                    int ceiling, int trials, float temperature, uint seed, global Report* reports) {
  const int item = get_global_id(0);
  const Strip strip = strip_of(problem, shapes);
  global Lanes* plan = plan_of(strip, plans, item);
  uint random = own_stream(seed);

  Outcome current = {INFINITY, 0};
  int trial = 0;
  for (; trial <= trials && current.left_over > 0; ++trial) {
    // Either two shapes trade priorities, or one draws a new one.
    const int a = chance(&random) * strip.shape_count, b = chance(&random) * strip.shape_count;
    const int key_a = *key_of(plan, a), key_b = *key_of(plan, b);
    if (trial > 0 && chance(&random) < 0.5f) {
      *key_of(plan, a) = key_b - b + a;
      *key_of(plan, b) = key_a - a + b;
    } else if (trial > 0) {
      *key_of(plan, a) = new_key(problem, strip, a, &random);
    }

    const Outcome outcome = build(strip, plan, skylines + FIRST(item, problem.segment_count), ceiling, 0);
    if (outcome.left_over <= current.left_over - temperature * log(1 - chance(&random))) {
      current = outcome;
    } else {
      *key_of(plan, a) = key_a;
      *key_of(plan, b) = key_b;
    }
  }
  const Report report = {current, trial};
  reports[item] = report;
}

// Some plans meet a rival, and become a copy of it if it is better.
kernel void compete(Problem problem, global const int* shapes, global int* plans,
                    global const Report* reports, float share, uint seed, global int* next_plans) {
  const int item = get_global_id(0);
  const Strip strip = strip_of(problem, shapes);
  uint random = own_stream(seed);
  const int rival = chance(&random) * get_global_size(0);
  const bool loses =
      chance(&random) < share && reports[rival].outcome.left_over < reports[item].outcome.left_over;

  global const Lanes* from = plan_of(strip, plans, loses ? rival : item);
  global Lanes* to = plan_of(strip, next_plans, item);
  for (int i = 0; i < vector_count(strip); ++i) to[i * STRIDE] = from[i * STRIDE];
}

// Builds one plan again, this time noting where the parts go.
kernel void draw(Problem problem, global const int* shapes, global int* plans, global int2* skylines,
                 int ceiling, int winner, global int2* corners) {
  if ((int)get_global_id(0) != winner) return;
  const Strip strip = strip_of(problem, shapes);
  build(strip, plan_of(strip, plans, winner), skylines + FIRST(winner, problem.segment_count), ceiling,
        corners);
}
