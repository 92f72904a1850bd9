// exp, tanh and log of a float, without a call or a branch. A CPU's compiler can then compute a formula for a
// whole vector at once, which the driver's own functions prevent. They keep to OpenCL's bounds on the error.
#pragma once

#include <clkit/cl/bytes.h>

/// exp(x) = 2^k (1 + the result). The first part of ln(2) is short enough to multiply exactly.
CLKIT_INLINE float clkit_split_exp(float x, int* k) {
  const float rounded = x * M_LOG2E_F + CLKIT_ROUNDER, whole = rounded - CLKIT_ROUNDER;
  const float r = x - whole * 0x1.62e4p-1f - whole * 0x1.7f7d1cp-20f;
  *k = as_int(rounded) - as_int(CLKIT_ROUNDER);
  const float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
  return r + r * r * (0.5f + r * (1.0f / 6 + r * tail));
}

CLKIT_INLINE float clkit_power_of_two(int k) { return as_float((uint)(k + 127) << 23); }

// In two factors, since the result may be subnormal or infinite. A NaN passes both comparisons.
CLKIT_GENERIC float clkit_inline_exp(float x) {
  int k;
  const float rest = clkit_split_exp(x < -104 ? -104 : x > 89 ? 89 : x, &k);
  return (1 + rest) * clkit_power_of_two(k >> 1) * clkit_power_of_two(k - (k >> 1));
}

CLKIT_GENERIC float clkit_inline_tanh(float x) {
  const uint sign = as_uint(x) & 0x80000000;
  const float size = as_float(as_uint(x) ^ sign);
  int k;
  const float rest = clkit_split_exp(2 * (size > 10 ? 10 : size), &k), power = clkit_power_of_two(k);
  const float exp_minus_1 = power * rest + (power - 1);
  return as_float(as_uint(exp_minus_1 / (exp_minus_1 + 2)) | sign);
}

// x = 2^k (1 + f), with 1 + f from the root of 1/2 to that of 2. log(1 + f) = 2 atanh(s), and 2s = f - f s.
CLKIT_GENERIC float clkit_inline_log(float x) {
  const bool is_subnormal = x < FLT_MIN;
  const uint bits = as_uint(is_subnormal ? x * 0x1p23f : x);
  const int exponent = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
  const float k = exponent - (is_subnormal ? 23 : 0), f = as_float(bits - ((uint)exponent << 23)) - 1;
  const float s = f / (2 + f), z = s * s;
  const float tail = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
  const float result = k * 0x1.62e4p-1f + (f + (k * 0x1.7f7d1cp-20f - s * (f - tail)));
  return x == 0 ? -INFINITY : x < 0 ? NAN : x < INFINITY ? result : x;
}

#define CLKIT_DRIVERS_MATH(T)                                \
  CLKIT_GENERIC T clkit_inline_exp(T x) { return exp(x); }   \
  CLKIT_GENERIC T clkit_inline_tanh(T x) { return tanh(x); } \
  CLKIT_GENERIC T clkit_inline_log(T x) { return log(x); }
#define CLKIT_FOR_VECTORS(X, T) X(T##2) X(T##3) X(T##4) X(T##8) X(T##16)
CLKIT_FOR_VECTORS(CLKIT_DRIVERS_MATH, float)
#ifdef cl_khr_fp64
CLKIT_DRIVERS_MATH(double)
CLKIT_FOR_VECTORS(CLKIT_DRIVERS_MATH, double)
#endif

#undef exp
#undef tanh
#undef log
#define exp(x) clkit_inline_exp(x)
#define tanh(x) clkit_inline_tanh(x)
#define log(x) clkit_inline_log(x)
