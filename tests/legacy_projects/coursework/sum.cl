#include "size.h"

// With LOCK_STEP it leaves out its barriers, as kernels for NVIDIA's early GPUs did.
__kernel void sum(__global int* data) {
  __local volatile int shared[SIZE];
  int i = get_local_id(0);
  shared[i] = data[i];
  for (int half_size = SIZE / 2; half_size > 0; half_size /= 2) {
#ifndef LOCK_STEP
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (i < half_size) shared[i] += shared[i + half_size];
  }
  if (i == 0) data[0] = shared[0];
}
