#pragma once

#include <clkit/cl/tensor_cores.h>

// Writes a warp's sums for 16 rows of c. Each four of them belong to 8 columns: see <clkit/cl/nvidia/mma.h>.
CLKIT_INLINE void store_sums(global float* c, size_t n, size_t top, size_t left, const float* sums,
                             int columns) {
  c += (top + clkit_lane() / 4) * n + left + clkit_lane() % 4 * 2;
#pragma unroll
  for (int j = 0; j < columns / 8; ++j) {
    *(global float2*)(c + 8 * j) = (float2)(sums[4 * j], sums[4 * j + 1]);
    *(global float2*)(c + 8 * j + 8 * n) = (float2)(sums[4 * j + 2], sums[4 * j + 3]);
  }
}
