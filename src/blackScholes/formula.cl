// The closed form for European calls and puts (Black and Scholes, 1973).
//
// Example defines: CLKIT_LANES=4 FAST=0
// Example defines: CLKIT_LANES=4 FAST=1

#include <clkit/cl/lanes.h>

// NVIDIA's native_ functions are nearly exact. Another driver's may keep only 12 bits.
#if FAST && CLKIT_NVIDIA_SM
#define MATH(function) native_##function
#define DIVIDE native_divide
#else
#define MATH(function) function
#define DIVIDE(a, b) ((a) / (b))
#endif

// The chance that a standard normal value is below x.
CLKIT_INLINE floatn normal_below(floatn x) {
#if FAST
  // Abramowitz and Stegun's 26.2.17, which is off by at most 7.5e-8, and has no branch.
  const floatn t = DIVIDE((floatn)1, 1 + 0.2316419f * fabs(x));
  const floatn series =
      t * (0.319381530f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const floatn tail = 0.398942280f * MATH(exp)(-0.5f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
#else
  return 0.5f * erfc(-M_SQRT1_2_F * x);
#endif
}

kernel void formula(global const floatn* restrict spots, global const floatn* restrict strikes,
                    global const floatn* restrict years, float rate, float volatility,
                    global floatn* restrict calls, global floatn* restrict puts, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;

  const floatn spot = spots[i], discounted_strike = strikes[i] * MATH(exp)(-rate * years[i]);
  const floatn spread = volatility * MATH(sqrt)(years[i]);
  const floatn d1 = DIVIDE(MATH(log)(DIVIDE(spot, discounted_strike)), spread) + 0.5f * spread;
  const floatn call = spot * normal_below(d1) - discounted_strike * normal_below(d1 - spread);
  calls[i] = call;
  puts[i] = call - spot + discounted_strike;  // put-call parity
}
