// Finds where each body is on its orbit: solves Kepler's equation, E - e sin E = M, by Newton's method.
//
// Example defines: CLKIT_LANES=4

#include <clkit/cl/lanes.h>

// From E = pi, enough for single precision at eccentricities up to 0.8.
#define NEWTON_STEPS 8

// `orbits` holds n vectors of mean anomalies M, and then n of eccentricities e.
kernel void solve_kepler(global const floatn* restrict orbits, global floatn* restrict anomalies, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;

  const floatn mean = orbits[i], eccentricity = orbits[n + i];
  floatn anomaly = M_PI_F;
  for (int step = 0; step < NEWTON_STEPS; ++step) {
    anomaly -= (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
  }
  anomalies[i] = anomaly;
}
