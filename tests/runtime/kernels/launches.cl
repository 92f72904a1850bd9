#include "particle.h"

typedef float real;

kernel void add(global int* values, int amount, ulong count) {
  if (get_global_id(0) < count) values[get_global_id(0)] += amount;
}

kernel void echo_numbers(global long* integers, global float* reals, char tiny, uint word, long wide,
                         real x) {
  vstore3((long3)(tiny, word, wide), 0, integers);
  reals[0] = x;
}

kernel void echo_particle(global float4* out, Particle particle, float3 shift, global const int* nothing) {
  out[0] = (float4)(particle.position + shift, particle.tag + particle.id + (nothing ? 100 : 0));
}

kernel void reverse(global int* values, constant int* bias, local int* tile) {
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] + *bias;
}

kernel void measure(global int* sizes) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
  for (int axis = 0; axis < 3; ++axis) {
    sizes[axis] = get_global_size(axis);
    sizes[3 + axis] = get_local_size(axis);
  }
}

kernel CLKIT_GROUP(4, 2) void fixed_group(global int* size) {
  if (get_global_id(0) + get_global_id(1) == 0) *size = 10 * get_local_size(0) + get_local_size(1);
}

kernel void stamp(global uchar* bytes, ulong count) {
  if (get_global_id(0) < count) bytes[get_global_id(0)] = get_global_id(0) >> 25;
}

#ifdef __IMAGE_SUPPORT__
kernel void look_up(read_only image2d_t image, sampler_t sampler, float2 where, global float4* out) {
  *out = read_imagef(image, sampler, where);
}
#endif
