// Example defines: RADIUS=8 RUN=16 GROUP=256
#include "planes.h"

// Both passes in one kernel. A work-item filters RUN values of one column, loading each input once. The
// group shares the results in local memory, and all but RADIUS items at either end then filter across.
kernel CLKIT_GROUP(GROUP, 1) void convolve_fused(global const float* restrict in, constant float* taps,
                                                 global float* restrict out, int2 size) {
  local float filtered[RUN][GROUP];
  const int item = get_local_id(0), top = get_global_id(1) * RUN;
  const int x = (int)get_group_id(0) * (GROUP - 2 * RADIUS) + item - RADIUS;

  float column[RUN + 2 * RADIUS];
  in += index_of(x, 0, size);
#pragma unroll
  for (int i = 0; i < RUN + 2 * RADIUS; ++i)
    column[i] = in[(uint)(clamp(top - RADIUS + i, 0, size.y - 1) * size.x)];
#pragma unroll
  for (int row = 0; row < RUN; ++row) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < TAPS; ++i) sum += taps[i] * column[row + 2 * RADIUS - i];
    filtered[row][item] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item < RADIUS || item >= GROUP - RADIUS || x >= size.x) return;
  out += index_of(x, top, size);
  for (int row = 0; row < min(RUN, size.y - top); ++row, out += size.x) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < TAPS; ++i) sum += taps[i] * filtered[row][item + RADIUS - i];
    *out = sum;
  }
}
