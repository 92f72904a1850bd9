// The kernels' side of an Operator, on single values and on vectors.
#pragma once

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/cl/group_operator.h>
#include <clkit/cl/lanes.h>

#define Value CLKIT_VALUE
typedef CLKIT_WIDEN(Value) Values;
typedef CLKIT_LANES_OF(Value) ValueLanes;

CLKIT_INLINE Values combine_lanes(Values a, Values b) {
#if CLKIT_COMBINES_VECTORS
  return CLKIT_COMBINE(a, b);
#else
  // A user's expression may mean something else on vectors, where true is -1.
  ValueLanes left = {a};
  const ValueLanes right = {b};
  CLKIT_FOR_LANES(i) left.lane[i] = clkit_combine(left.lane[i], right.lane[i]);
  return left.all;
#endif
}

/// The lanes combined in their order.
CLKIT_INLINE Value fold_lanes(Values values) {
  const ValueLanes lanes = {values};
  Value total = lanes.lane[0];
  CLKIT_FOR_LANES(i) total = i == 0 ? total : clkit_combine(total, lanes.lane[i]);
  return total;
}

/// Takes the lanes into the running total one by one, and returns what the scan puts in their place.
CLKIT_INLINE Values advance_lanes(Value* running, Values values, uint inclusive) {
  ValueLanes lanes = {values};
  CLKIT_FOR_LANES(i) {
    const Value before = *running;
    *running = clkit_combine(before, lanes.lane[i]);
    lanes.lane[i] = inclusive ? *running : before;
  }
  return lanes.all;
}
