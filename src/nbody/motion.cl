// Example defines: SOFTENING=0.0025f

// Both halves of a leapfrog step: velocities change by accelerations, and positions by velocities.
// A rate's w is 0, so masses stay as they are.
kernel void advance(global float4* values, global const float4* rates, float time, uint n) {
  const uint i = get_global_id(0);
  if (i < n) values[i] += time * rates[i];
}

// Each body's kinetic energy, and its half of the potential energy of each pair that it is in.
kernel void measure_energy(global const float4* bodies, global const float4* velocities,
                           global float* energies, uint n) {
  enum { BATCH = 256 };  // summed apart, so that small terms are not lost beside a large total
  const uint i = get_global_id(0);
  if (i >= n) return;

  float potential = 0;
  for (uint start = 0; start < n; start += BATCH) {
    float batch = 0;
    for (uint j = start; j < min(start + BATCH, n); ++j) {
      const float3 offset = bodies[j].xyz - bodies[i].xyz;
      batch += j == i ? 0
                      : bodies[j].w * rsqrt(SOFTENING + offset.x * offset.x + offset.y * offset.y +
                                            offset.z * offset.z);
    }
    potential -= batch;
  }
  energies[i] = 0.5f * bodies[i].w * (dot(velocities[i], velocities[i]) + potential);
}
