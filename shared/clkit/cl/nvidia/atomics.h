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
