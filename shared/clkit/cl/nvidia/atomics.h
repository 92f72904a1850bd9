// The part of atomics.h that NVIDIA does in one instruction. In global memory, that for floats takes
// subnormal numbers as 0.
#pragma once

#include <clkit/cl/nvidia/local_address.h>

#define CLKIT_PTX_ATOMIC_ADD(T, suffix, register_class)                     \
  CLKIT_GENERIC T clkit_atomic_add(volatile global T* address, T value) {   \
    __asm__ volatile("atom.global.add." suffix " %0, [%1], %0;"             \
                     : "+" register_class(value)                            \
                     : "l"(address)                                         \
                     : "memory");                                           \
    return value;                                                           \
  }                                                                         \
  CLKIT_GENERIC T clkit_atomic_add(volatile local T* address, T value) {    \
    __asm__ volatile("atom.shared.add." suffix " %0, [%1], %0;"             \
                     : "+" register_class(value)                            \
                     : "r"(clkit_local_address((local const void*)address)) \
                     : "memory");                                           \
    return value;                                                           \
  }

CLKIT_PTX_ATOMIC_ADD(float, "f32", "f")
#if CLKIT_NVIDIA_SM >= 60
CLKIT_PTX_ATOMIC_ADD(double, "f64", "d")
#endif

/// Tells a whole group whether it is the last of `groups` to come here. If so, it sees through volatile
/// pointers what the others have written. `arrivals` must be 0 at the launch, and is 0 again after it.
CLKIT_INLINE bool clkit_arrives_last_of(uint groups, global uint* arrivals, local uint* earlier) {
  const uint last = groups - 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    uint count;
    __asm__ volatile("membar.gl; atom.global.inc.u32 %0, [%1], %2; membar.gl;"
                     : "=r"(count)
                     : "l"(arrivals), "r"(last)
                     : "memory");
    *earlier = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *earlier == last;
}

/// Of all the groups of its launch.
CLKIT_INLINE bool clkit_arrives_last(global uint* arrivals, local uint* earlier) {
  return clkit_arrives_last_of(get_num_groups(0), arrivals, earlier);
}
