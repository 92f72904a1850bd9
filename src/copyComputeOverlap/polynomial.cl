// Evaluates a polynomial by Horner's rule. A work-item takes POINTS vectors of arguments, so that each
// coefficient is fetched once for all of them, and no multiply-add waits for the one before it.
//
// Example defines: CLKIT_LANES=4 POINTS=4

#include <clkit/cl/lanes.h>

// Covers POINTS * items vectors. The highest power's coefficient comes first.
kernel void evaluate(global const float* restrict coefficients, uint terms, global const floatn* restrict in,
                     global floatn* restrict out, uint items) {
  const size_t own = get_global_id(0);
  if (own >= items) return;

  floatn x[POINTS], y[POINTS];
#pragma unroll
  for (size_t p = 0; p < POINTS; ++p) {
    x[p] = in[own + p * items];
    y[p] = 0;
  }
#pragma unroll 8
  for (uint term = 0; term < terms; ++term) {
#pragma unroll
    for (size_t p = 0; p < POINTS; ++p) y[p] = y[p] * x[p] + coefficients[term];
  }
#pragma unroll
  for (size_t p = 0; p < POINTS; ++p) out[own + p * items] = y[p];
}
