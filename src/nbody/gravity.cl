// A body is its position, with its mass in w. The constant of gravity is 1. SOFTENING is the square of a
// length that keeps close encounters finite, and makes a body's pull on itself 0.
//
// Example defines: SOFTENING=0.0025f GROUP=128 BODIES=4
#include <clkit/cl/lanes.h>

// NVIDIA's rsqrt spends three more instructions on denormal numbers, which the softening rules out.
CLKIT_INLINE float normal_rsqrt(float x) {
#if CLKIT_NVIDIA_SM
  __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return rsqrt(x);
#endif
}

// By convention this counts as 20 operations. On NVIDIA it is 12 instructions and a reciprocal root.
CLKIT_INLINE float3 add_pull(float3 acceleration, float3 position, float4 other) {
  const float3 offset = other.xyz - position;
  const float inverse =
      normal_rsqrt(SOFTENING + offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
  return acceleration + offset * (inverse * inverse * inverse * other.w);
}

// A work-item for each body reads all the others from global memory.
kernel void accelerate_direct(global const float4* bodies, global float4* accelerations, uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  float3 acceleration = 0;
  for (uint j = 0; j < n; ++j) acceleration = add_pull(acceleration, bodies[i].xyz, bodies[j]);
  accelerations[i] = (float4)(acceleration, 0);
}

// A group loads a tile of bodies into local memory, where all its work-items read the same one at once.
// Each has BODIES bodies of its own, which share the cost of that read. The range's second dimension deals
// the tiles out to slices, each of which writes n sums of its own.
kernel CLKIT_GROUP(GROUP, 1) void accelerate_tiled(global const float4* bodies, global float4* accelerations,
                                                   uint n) {
  local float4 tile[GROUP];
  const uint item = get_local_id(0), first = get_group_id(0) * GROUP * BODIES + item;
  const uint slice = get_group_id(1), slices = get_num_groups(1);

  float3 positions[BODIES], sums[BODIES];
#pragma unroll
  for (int own = 0; own < BODIES; ++own) {
    positions[own] = bodies[min(first + own * GROUP, n - 1)].xyz;
    sums[own] = 0;
  }

  for (uint start = slice * GROUP; start < n; start += slices * GROUP) {
    // Rotated, so that on NVIDIA `other.x - position.x` reads one register from each of the two banks.
    tile[item] = start + item < n ? bodies[start + item].wxyz : (float4)0;  // no mass, no pull
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 32
    for (int j = 0; j < GROUP; ++j) {
      const float4 other = tile[j].yzwx;
#pragma unroll
      for (int own = 0; own < BODIES; ++own) sums[own] = add_pull(sums[own], positions[own], other);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int own = 0; own < BODIES; ++own) {
    if (first + own * GROUP < n) accelerations[slice * n + first + own * GROUP] = (float4)(sums[own], 0);
  }
}

kernel void add_slices(global const float4* parts, global float4* accelerations, uint n, uint slices) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  float4 sum = 0;
  for (uint slice = 0; slice < slices; ++slice) sum += parts[slice * n + i];
  accelerations[i] = sum;
}

// A CPU takes many cycles over a root and a division. Halving the exponent in the float's bits guesses
// the result to 3.5%, and each of Newton's steps doubles the number of right digits.
CLKIT_INLINE floatn newton_rsqrt(floatn x) {
  floatn y = CLKIT_WIDEN(as_float)(0x5f375a86 - (CLKIT_WIDEN(as_int)(x) >> 1));
#pragma unroll
  for (int step = 0; step < 3; ++step) y *= 1.5f - (0.5f * x) * y * y;
  return y;
}

// For CPUs: a body in each lane of a vector, and no barriers. The cache does the tile's work.
kernel void accelerate_vectors(global const float4* bodies, global float4* accelerations, uint n) {
  const uint first = get_global_id(0) * CLKIT_LANES;
  FloatLanes x, y, z;
  for (int lane = 0; lane < CLKIT_LANES; ++lane) {
    const float4 body = bodies[min(first + lane, n - 1)];
    x.lane[lane] = body.x;
    y.lane[lane] = body.y;
    z.lane[lane] = body.z;
  }

  floatn sum_x = 0, sum_y = 0, sum_z = 0;
  for (uint j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const floatn dx = other.x - x.all, dy = other.y - y.all, dz = other.z - z.all;
    const floatn inverse = newton_rsqrt(SOFTENING + dx * dx + dy * dy + dz * dz);
    const floatn strength = other.w * inverse * (inverse * inverse);
    sum_x += dx * strength;
    sum_y += dy * strength;
    sum_z += dz * strength;
  }

  x.all = sum_x;
  y.all = sum_y;
  z.all = sum_z;
  for (int lane = 0; lane < CLKIT_LANES && first + lane < n; ++lane)
    accelerations[first + lane] = (float4)(x.lane[lane], y.lane[lane], z.lane[lane], 0);
}
