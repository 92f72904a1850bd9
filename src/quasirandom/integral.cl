#include <clkit/cl/philox.h>

// Independent random points, stored as Sobol's are.
kernel void random_points(global float4* points, uint pitch, ulong seed) {
  const size_t i = get_global_id(0), axis = get_global_id(1);
  if (i >= pitch / 4) return;
  uint words[4] = {i, axis, 0, 0};
  clkit_philox(words, seed);
  points[axis * (pitch / 4) + i] = (float4)(clkit_uniform(words[0]), clkit_uniform(words[1]),
                                            clkit_uniform(words[2]), clkit_uniform(words[3]));
}

// Sobol's test function, less its integral over the unit cube, which is 1. The mean of these values is
// therefore the error of an estimate, and loses no digits to the 1.
kernel void integrand_excess(global const float* points, uint pitch, uint dimensions, global float* excess,
                             uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  float product = 1;
  for (size_t axis = 0; axis < dimensions; ++axis) {
    product *= (fabs(4 * points[axis * pitch + i] - 2) + (axis + 1)) / (axis + 2);
  }
  excess[i] = product - 1;
}
