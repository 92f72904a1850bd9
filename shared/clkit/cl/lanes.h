// Vectors whose width the host chooses, so that one kernel suits every device. With the define
// CLKIT_LANES=16, floatn is float16 and CLKIT_WIDEN(long) is long16; without it, they are float and
// long. The width that suits a device is traits().vector_bytes / sizeof(float).
//
// A comparison gives 1 for a scalar and -1 for a vector: pass it to select() or ?:, which take both.
#pragma once

#include <clkit/cl/cpu.h>
#include <clkit/cl/numbers.h>

#ifndef CLKIT_LANES
#define CLKIT_LANES 1
#endif

#if CLKIT_LANES == 1
#define CLKIT_WIDEN(name) name
#else
#define CLKIT_WIDEN(name) CLKIT_JOIN(name, CLKIT_LANES)
#endif

#define floatn CLKIT_WIDEN(float)
#define intn CLKIT_WIDEN(int)
#define uintn CLKIT_WIDEN(uint)
#define ulongn CLKIT_WIDEN(ulong)
#define convert_floatn CLKIT_WIDEN(convert_float)
#define convert_intn CLKIT_WIDEN(convert_int)
#define convert_uintn CLKIT_WIDEN(convert_uint)
#define convert_ulongn CLKIT_WIDEN(convert_ulong)

/// A vector of T, and its lanes as an array.
#define CLKIT_LANES_OF(T) \
  union {                 \
    CLKIT_WIDEN(T) all;   \
    T lane[CLKIT_LANES];  \
  }
typedef CLKIT_LANES_OF(float) FloatLanes;
typedef CLKIT_LANES_OF(uint) UintLanes;

#define CLKIT_FOR_LANES(lane) CLKIT_UNROLL for (uint lane = 0; lane < CLKIT_LANES; ++lane)

/// 0, 1, 2, ...
CLKIT_INLINE uintn clkit_lane_numbers(void) {
  UintLanes numbers;
  CLKIT_FOR_LANES(i) numbers.lane[i] = i;
  return numbers.all;
}

#if CLKIT_CPU || CLKIT_LANES == 1
#define CLKIT_LOAD_LANES(T, address) CLKIT_UNALIGNED(CLKIT_WIDEN(T), global const, address)
#define CLKIT_STORE_LANES(T, vector, address) CLKIT_UNALIGNED(CLKIT_WIDEN(T), global, address) = vector
#else
#define CLKIT_LOAD_LANES(T, address) CLKIT_WIDEN(vload)(0, address)
#define CLKIT_STORE_LANES(T, vector, address) CLKIT_WIDEN(vstore)(vector, 0, address)
#endif

// The even or the odd lanes of two vectors. From swizzles, a CPU would shuffle half a vector at a time.
#if CLKIT_CPU
#define CLKIT_LANES_even 0
#define CLKIT_LANES_odd 1
#define CLKIT_EVERY_OTHER_2(i) i, i + 2
#define CLKIT_EVERY_OTHER_4(i) CLKIT_EVERY_OTHER_2(i), CLKIT_EVERY_OTHER_2(i + 4)
#define CLKIT_EVERY_OTHER_8(i) CLKIT_EVERY_OTHER_4(i), CLKIT_EVERY_OTHER_4(i + 8)
#define CLKIT_EVERY_OTHER_16(i) CLKIT_EVERY_OTHER_8(i), CLKIT_EVERY_OTHER_8(i + 16)
#define CLKIT_PICK_LANES(Vector, a, b, which) \
  __builtin_shufflevector(a, b, CLKIT_WIDEN(CLKIT_EVERY_OTHER_)(CLKIT_LANES_##which))
#else
#define CLKIT_PICK_LANES(Vector, a, b, which) (Vector)(a.which, b.which)
#endif

// Each round of a transposition moves one bit of the lane's number into the row's.
#if CLKIT_LANES == 1
#define CLKIT_DEAL_LANES(Vector, rows) (void)rows
#else
#define CLKIT_DEAL_LANES(Vector, rows)                                                  \
  Vector dealt[CLKIT_LANES];                                                            \
  CLKIT_UNROLL for (uint i = 0; i < CLKIT_LANES; i += 2) {                              \
    dealt[i / 2] = CLKIT_PICK_LANES(Vector, rows[i], rows[i + 1], even);                \
    dealt[(i + CLKIT_LANES) / 2] = CLKIT_PICK_LANES(Vector, rows[i], rows[i + 1], odd); \
  }                                                                                     \
  CLKIT_FOR_LANES(i) rows[i] = dealt[i]
#endif

/// For a Vector of any number type T:
///
///     Vector clkit_load(address)               from the address of any element
///     void   clkit_store(vector, address)
///     bool   clkit_is_aligned(address)         if so, a Vector* may point there
///     bool   clkit_is_quick(address)           NVIDIA moves a vector in one piece only if it is aligned
///     Vector clkit_load_quick(address)         from an address that is quick
///     void   clkit_store_quick(vector, address)
///     void   clkit_store_or_stream(vector, address, streams)   if aligned, past a CPU's caches: see cpu.h
///     Vector clkit_gather(first, step)         elements `step` apart, in the quickest way; 0 repeats one
///     void   clkit_scatter(vector, first, step)
///     void   clkit_transpose_lanes(rows)       CLKIT_LANES vectors, in registers
#define CLKIT_DEFINE_LANE_MOVES(T, Vector)                                                                 \
  CLKIT_GENERIC Vector clkit_load(global const T* address) { return CLKIT_LOAD_LANES(T, address); }        \
  CLKIT_GENERIC void clkit_store(Vector vector, global T* address) {                                       \
    CLKIT_STORE_LANES(T, vector, address);                                                                 \
  }                                                                                                        \
  CLKIT_GENERIC bool clkit_is_aligned(global const T* address) {                                           \
    return (size_t)address % sizeof(Vector) == 0;                                                          \
  }                                                                                                        \
  CLKIT_GENERIC bool clkit_is_quick(global const T* address) {                                             \
    return CLKIT_NVIDIA_SM == 0 || clkit_is_aligned(address);                                              \
  }                                                                                                        \
  CLKIT_GENERIC Vector clkit_load_quick(global const T* address) {                                         \
    return CLKIT_NVIDIA_SM ? *(global const Vector*)address : clkit_load(address);                         \
  }                                                                                                        \
  CLKIT_GENERIC void clkit_store_quick(Vector vector, global T* address) {                                 \
    CLKIT_NVIDIA_SM ? (void)(*(global Vector*)address = vector) : clkit_store(vector, address);            \
  }                                                                                                        \
  CLKIT_GENERIC void clkit_store_or_stream(Vector vector, global T* address, bool streams) {               \
    streams ? (void)CLKIT_STORE_STREAMING((global Vector*)address, vector) : clkit_store(vector, address); \
  }                                                                                                        \
  CLKIT_GENERIC Vector clkit_gather(global const T* first, size_t step) {                                  \
    if (step == 1 && clkit_is_quick(first)) return clkit_load_quick(first);                                \
    if (step == 0) return *first;                                                                          \
    CLKIT_LANES_OF(T) lanes;                                                                               \
    CLKIT_FOR_LANES(i) lanes.lane[i] = first[i * step];                                                    \
    return lanes.all;                                                                                      \
  }                                                                                                        \
  CLKIT_GENERIC void clkit_scatter(Vector vector, global T* first, size_t step) {                          \
    const CLKIT_LANES_OF(T) lanes = {vector};                                                              \
    if (step == 1 && clkit_is_quick(first)) {                                                              \
      clkit_store_quick(vector, first);                                                                    \
    } else {                                                                                               \
      CLKIT_FOR_LANES(i) first[i * step] = lanes.lane[i];                                                  \
    }                                                                                                      \
  }                                                                                                        \
  CLKIT_GENERIC void clkit_transpose_lanes(Vector* rows) {                                                 \
    CLKIT_UNROLL for (uint round = 1; round < CLKIT_LANES; round *= 2) { CLKIT_DEAL_LANES(Vector, rows); } \
  }

/// T clkit_NAME_lanes(vector) combines the lanes as a tree, by an expression in `a` and `b`.
#define CLKIT_DEFINE_LANE_FOLD(name, T, expression)                   \
  CLKIT_GENERIC T clkit_##name##_lanes(CLKIT_WIDEN(T) vector) {       \
    CLKIT_LANES_OF(T) lanes = {vector};                               \
    CLKIT_UNROLL for (uint left = CLKIT_LANES / 2; left; left /= 2) { \
      CLKIT_UNROLL for (uint i = 0; i < left; ++i) {                  \
        const T a = lanes.lane[i], b = lanes.lane[i + left];          \
        lanes.lane[i] = expression;                                   \
      }                                                               \
    }                                                                 \
    return lanes.lane[0];                                             \
  }

#define CLKIT_DEFINE_LANES(T, lowest, highest)       \
  CLKIT_DEFINE_LANE_MOVES(T, CLKIT_WIDEN(T))         \
  CLKIT_DEFINE_LANE_FOLD(sum, T, a + b)              \
  CLKIT_DEFINE_LANE_FOLD(min, T, CLKIT_LESSER(a, b)) \
  CLKIT_DEFINE_LANE_FOLD(max, T, CLKIT_GREATER(a, b))
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_LANES)
