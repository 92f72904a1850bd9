// Atomic operations that OpenCL C 1.2 lacks, on global and local memory. Each returns the old value.
//
//     T clkit_atomic_add(address, value)     and _min and _max, in which a NaN wins
//
// T is int, uint or float; and long, ulong or double where the device has cl_khr_int64_base_atomics.
// Floats are added in the order of arrival, so the last bits of a sum vary from run to run.
#pragma once

#include <clkit/cl/numbers.h>

// Each of these defines one operation in both address spaces.

#define CLKIT_BUILT_IN_ATOMIC_IN(space, name, T, function) \
  CLKIT_GENERIC T name(volatile space T* address, T value) { return function(address, value); }
#define CLKIT_BUILT_IN_ATOMIC(name, T, function) \
  CLKIT_BUILT_IN_ATOMIC_IN(global, name, T, function) CLKIT_BUILT_IN_ATOMIC_IN(local, name, T, function)

// Tries until no other work-item has come between. It starts from a guess, since a plain read would race.
#define CLKIT_SWAPPED_ATOMIC_IN(space, name, T, Bits, swap, expression)                        \
  CLKIT_GENERIC T name(volatile space T* address, T b) {                                       \
    for (Bits expected = 0;;) {                                                                \
      const T a = as_##T(expected);                                                            \
      const Bits found = swap((volatile space Bits*)address, expected, as_##Bits(expression)); \
      if (found == expected) return a;                                                         \
      expected = found;                                                                        \
    }                                                                                          \
  }
#define CLKIT_SWAPPED_ATOMIC(name, T, Bits, swap, expression)      \
  CLKIT_SWAPPED_ATOMIC_IN(global, name, T, Bits, swap, expression) \
  CLKIT_SWAPPED_ATOMIC_IN(local, name, T, Bits, swap, expression)
#define CLKIT_SWAPPED_EXTREMES(T, Bits, swap)                               \
  CLKIT_SWAPPED_ATOMIC(clkit_atomic_min, T, Bits, swap, CLKIT_LESSER(a, b)) \
  CLKIT_SWAPPED_ATOMIC(clkit_atomic_max, T, Bits, swap, CLKIT_GREATER(a, b))

#define CLKIT_INTEGER_ATOMICS(T)                         \
  CLKIT_BUILT_IN_ATOMIC(clkit_atomic_add, T, atomic_add) \
  CLKIT_BUILT_IN_ATOMIC(clkit_atomic_min, T, atomic_min) \
  CLKIT_BUILT_IN_ATOMIC(clkit_atomic_max, T, atomic_max)
CLKIT_INTEGER_ATOMICS(int)
CLKIT_INTEGER_ATOMICS(uint)

#if CLKIT_NVIDIA_SM
#include <clkit/cl/nvidia/atomics.h>
#else
CLKIT_SWAPPED_ATOMIC(clkit_atomic_add, float, uint, atomic_cmpxchg, a + b)
#endif
CLKIT_SWAPPED_EXTREMES(float, uint, atomic_cmpxchg)

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
CLKIT_BUILT_IN_ATOMIC(clkit_atomic_add, long, atom_add)
CLKIT_BUILT_IN_ATOMIC(clkit_atomic_add, ulong, atom_add)
CLKIT_SWAPPED_EXTREMES(long, ulong, atom_cmpxchg)
CLKIT_SWAPPED_EXTREMES(ulong, ulong, atom_cmpxchg)
#ifdef cl_khr_fp64
CLKIT_SWAPPED_EXTREMES(double, ulong, atom_cmpxchg)
#if CLKIT_NVIDIA_SM < 60
CLKIT_SWAPPED_ATOMIC(clkit_atomic_add, double, ulong, atom_cmpxchg, a + b)
#endif
#endif
#endif
