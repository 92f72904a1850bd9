// Transforms of n points, one for each index of the range's second dimension. `sign` is -1 forward and
// +1 for the inverse, and `scale` multiplies the results.
// Example defines: LOCAL_POINTS=1024

CLKIT_INLINE float2 times(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// exp(sign * 2 pi i * step / steps)
CLKIT_INLINE float2 root(uint step, uint steps, float sign) {
  const float half_turns = 2.0f * step / steps;
  return (float2)(cospi(half_turns), sign * sinpi(half_turns));
}

// The definition: n products for each of n results.
kernel void direct(global const float2* in, global float2* out, uint n, float sign, float scale) {
  const uint k = get_global_id(0);
  const size_t start = get_global_id(1) * n;
  if (k >= n) return;
  float2 sum = 0;
  for (uint j = 0; j < n; ++j) sum += times(in[start + j], root(j * k % n, n, sign));
  out[start + k] = scale * sum;
}

// Butterfly j joins the points j and j + n / 2, which belong to two transforms of `span` points. Its
// results are points `to` and `to + span` of a transform twice as long.
typedef struct {
  float2 sum, difference;
  uint to;
} Butterfly;

CLKIT_INLINE Butterfly butterfly(float2 even, float2 odd, uint j, uint span, float sign) {
  const uint k = j & (span - 1);
  const float2 turned = times(odd, root(k, 2 * span, sign));
  const Butterfly result = {even + turned, even - turned, 2 * j - k};
  return result;
}

// One of the log2(n) stages, from global memory to global memory.
kernel void radix2_stage(global const float2* in, global float2* out, uint n, uint span, float sign,
                         float scale) {
  const uint j = get_global_id(0);
  const size_t start = get_global_id(1) * n;
  if (j >= n / 2) return;
  const Butterfly result = butterfly(in[start + j], in[start + j + n / 2], j, span, sign);
  out[start + result.to] = scale * result.sum;
  out[start + result.to + span] = scale * result.difference;
}

// All the stages in one group, to and fro between two arrays in local memory.
kernel void radix2_local(global const float2* in, global float2* out, uint n, float sign, float scale) {
  local float2 points[2][LOCAL_POINTS];
  const uint id = get_local_id(0), items = get_local_size(0);
  const size_t start = get_global_id(1) * n;
  for (uint j = id; j < n; j += items) points[0][j] = in[start + j];

  uint side = 0;
  for (uint span = 1; span < n; span *= 2, side ^= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = id; j < n / 2; j += items) {
      const Butterfly result = butterfly(points[side][j], points[side][j + n / 2], j, span, sign);
      points[side ^ 1][result.to] = result.sum;
      points[side ^ 1][result.to + span] = result.difference;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = id; j < n; j += items) out[start + j] = scale * points[side][j];
}
