// The first step, for any device: 16-bit storage, but ordinary arithmetic. A work-item keeps 4 x 4 sums.
// Here and in the other steps, the host has padded m, n and k to whole tiles.

kernel void multiply_fma(uint m, uint n, uint k, global const half* a, global const half* b,
                         global float* c) {
  const size_t row = 4 * get_global_id(1), column = 4 * get_global_id(0);
  if (row >= m || column >= n) return;

  float4 sums[4] = {0, 0, 0, 0};
  for (size_t depth = 0; depth < k; depth += 4) {
    float4 right[4];
#pragma unroll
    for (int j = 0; j < 4; ++j) right[j] = vloada_half4(0, b + (depth + j) * n + column);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float4 left = vloada_half4(0, a + (row + i) * k + depth);
      sums[i] = sums[i] + left.x * right[0] + left.y * right[1] + left.z * right[2] + left.w * right[3];
    }
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) vstore4(sums[i], 0, c + (row + i) * n + column);
}
