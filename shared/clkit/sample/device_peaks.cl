// Kernels that do nothing but move bytes, or multiply and add.
//
// Example defines: VECTOR=float4 REAL=float SCALAR=float RUN=4 CHAINS=16 STEPS=32

#include <clkit/cl/cpu.h>

// A CPU's work-item walks RUN neighbouring vectors. A GPU's strides, so that neighbours coalesce.
CLKIT_INLINE size_t position(size_t step) {
  return (get_group_id(0) * RUN + step) * get_local_size(0) + get_local_id(0);
}

kernel void copy(global const VECTOR* restrict from, global VECTOR* restrict to) {
  for (size_t step = 0; step < RUN; ++step) to[position(step)] = from[position(step)];
}

// One core moves most when it follows several streams, and does not read what it overwrites.
kernel void add_halves(global const VECTOR* restrict from, global VECTOR* restrict to) {
  global const VECTOR* upper = from + get_global_size(0) * RUN;
  for (size_t step = 0; step < RUN; ++step) {
    CLKIT_STORE_STREAMING(to + position(step), from[position(step)] + upper[position(step)]);
  }
  clkit_finish_streaming();
}

kernel void read_all(global const VECTOR* restrict from, global VECTOR* restrict to) {
  VECTOR sum = 0;
  for (size_t step = 0; step < RUN; ++step) sum += from[position(step)];
  if (any(sum < 0)) to[0] = sum;  // never, but the compiler cannot know
}

// Independent chains hide the latency of each multiply-add.
kernel void multiply_add(global REAL* out, SCALAR factor, SCALAR term, int rounds) {
  REAL chains[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) chains[i] = (SCALAR)(get_global_id(0) + i);

  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < CHAINS * STEPS; ++i) chains[i % CHAINS] = chains[i % CHAINS] * factor + term;
  }

  REAL sum = 0;
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) sum += chains[i];
  out[get_global_id(0)] = sum;
}
