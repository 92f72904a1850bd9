// exp() for a floatn, in a form that is quick on CPUs too.
#pragma once

#include <clkit/cl/bytes.h>
#include <clkit/cl/lanes.h>

/// Within 3 ulps, as exp() is, but on a CPU 0 below -87 and infinite above 88.
/// A CPU driver's own spends most of its time on those ends. Do not build it with -cl-fast-relaxed-math.
CLKIT_INLINE floatn clkit_exp(floatn x) {
#if CLKIT_CPU
  // exp(x) = 2^k exp(r), with |r| <= ln(2) / 2. The first part of ln(2) is short enough to multiply exactly.
  const floatn rounded = x * M_LOG2E_F + CLKIT_ROUNDER, k = rounded - CLKIT_ROUNDER;
  const floatn r = x - k * 0x1.62e4p-1f - k * 0x1.7f7d1cp-20f;
  floatn series = 1.0f / 5040;
  series = series * r + 1.0f / 720;
  series = series * r + 1.0f / 120;
  series = series * r + 1.0f / 24;
  series = series * r + 1.0f / 6;
  series = series * r + 0.5f;
  series = series * r + 1;
  series = series * r + 1;
  const floatn power = CLKIT_WIDEN(as_float)((CLKIT_WIDEN(as_uint)(rounded) + 127) << 23);
  return x < -87 ? 0 : x > 88 ? INFINITY : series * power;
#else
  return exp(x);
#endif
}
