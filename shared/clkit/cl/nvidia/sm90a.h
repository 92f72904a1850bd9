// Instructions that Hopper alone has: CLKIT_NVIDIA_SM == 90.
#pragma once

#if CLKIT_NVIDIA_SM == 90

/// NVIDIA's OpenCL compiler rejects these instructions. This hides one line of PTX from it, as a
/// comment that clkit::Program uncovers in a second build: __asm__ volatile(CLKIT_SM90A("...;")).
/// Program throws clkit::Unsupported if the driver refuses that build.
#define CLKIT_SM90A(line) "//sm_90a " line "\n"

/// A warpgroup is four warps: 128 work-items, from a multiple of 128.
#define CLKIT_WARPGROUP 128

/// A whole warpgroup gives up registers, or waits for those that others gave up, until each of its
/// work-items has `count`, a multiple of 8. The kernel needs CLKIT_GROUP, and starts with the 65536
/// registers shared evenly. Each role must be one branch of a single `if`.
#define CLKIT_SHRINK_REGISTERS(count) \
  __asm__ volatile(CLKIT_SM90A("setmaxnreg.dec.sync.aligned.u32 %0;")::"n"(count))
#define CLKIT_GROW_REGISTERS(count) \
  __asm__ volatile(CLKIT_SM90A("setmaxnreg.inc.sync.aligned.u32 %0;")::"n"(count))

#endif
