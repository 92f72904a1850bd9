#include "gold.h"

void saxpyGold(float a, const float* x, float* y, int n) {
  for (int new = 0; new < n; ++new) y[new] += a * x[new]; /* a name that only C allows */
}
