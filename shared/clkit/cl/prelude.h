// Program puts this before every kernel file, after these macros:
//
//   CLKIT_NVIDIA_SM      the compute capability that inline PTX may use, 90 for Hopper; 0 elsewhere
//   CLKIT_CPU            1 where kernels should have the CPU shape
//   CLKIT_MALI           1 where kernels should have the Mali shape
//   CLKIT_SIMULATOR      1 under Oclgrind
//   CLKIT_VECTOR_BYTES   the width of the device's vector unit: 16, 32 or 64
//   CLKIT_LARGEST_GROUP  the most work-items that a group can have
//   CLKIT_SUB_GROUPS     defined where an extension gives sub-groups: CLKIT_KHRONOS or CLKIT_INTEL
//   CLKIT_DEBUG          defined, as 1, in the debug build only

// For a compiler that is run by hand, or by an editor.
#ifndef CLKIT_NVIDIA_SM
#define CLKIT_NVIDIA_SM 0
#endif
#ifndef CLKIT_CPU
#define CLKIT_CPU 0
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// PoCL warns of each wide vector that a function takes or returns, though no other code calls a kernel's.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

// Joins two macros' values into one name: CLKIT_JOIN(T, 4) is float4 when T is float.
#define CLKIT_JOIN(a, b) CLKIT_JOIN_EXPANDED(a, b)
#define CLKIT_JOIN_EXPANDED(a, b) a##b

// Tells the compiler the group size. Launches then take it from the kernel.
#define CLKIT_GROUP(x, y) __attribute__((reqd_work_group_size(x, y, 1)))

// For helper functions. Arrays stay in registers only if the functions that take them are inlined.
// Oclgrind cannot run what inlining makes of some of them.
#if CLKIT_SIMULATOR
#define CLKIT_INLINE static __attribute__((noinline, unused))
#else
#define CLKIT_INLINE static inline __attribute__((always_inline, unused))
#endif

// The debug build has defined this already, in assert.h. The release build does not evaluate it.
#ifndef CLKIT_ASSERT
#define CLKIT_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
