// Vector types whose width the host chooses, so that one kernel suits every device. With the define
// CLKIT_LANES=16, floatn is float16; without it, floatn is float. The width that suits a device is
// traits().vector_bytes / sizeof(float).
//
// A comparison gives 1 for a scalar and -1 for a vector: pass it to select() or ?:, which take both.
#pragma once

#ifndef CLKIT_LANES
#define CLKIT_LANES 1
#endif

#if CLKIT_LANES == 1
#define CLKIT_WIDEN(name) name
#else
#define CLKIT_WIDEN(name) CLKIT_JOIN(name, CLKIT_LANES)
#endif

// Macros, not typedefs, so that the check of a launch's arguments sees the real type.
#define floatn CLKIT_WIDEN(float)
#define intn CLKIT_WIDEN(int)
#define uintn CLKIT_WIDEN(uint)
#define ulongn CLKIT_WIDEN(ulong)
#define convert_floatn CLKIT_WIDEN(convert_float)
#define convert_intn CLKIT_WIDEN(convert_int)
#define convert_uintn CLKIT_WIDEN(convert_uint)
#define convert_ulongn CLKIT_WIDEN(convert_ulong)

// A vector, and its lanes as an array.
typedef union {
  floatn all;
  float lane[CLKIT_LANES];
} FloatLanes;

typedef union {
  uintn all;
  uint lane[CLKIT_LANES];
} UintLanes;

// 0, 1, 2, ...
CLKIT_INLINE uintn clkit_lane_numbers(void) {
  UintLanes numbers;
#pragma unroll
  for (int i = 0; i < CLKIT_LANES; ++i) numbers.lane[i] = i;
  return numbers.all;
}

CLKIT_INLINE float clkit_sum_lanes(floatn values) {
  const FloatLanes lanes = {values};
  float sum = 0;
#pragma unroll
  for (int i = 0; i < CLKIT_LANES; ++i) sum += lanes.lane[i];
  return sum;
}
