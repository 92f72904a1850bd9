// Unsigned integers that ascend as numbers do in NumPy's sort: both zeros are equal, and NaN is greatest.
#pragma once

#include <clkit/cl/numbers.h>

// -infinity becomes 0. These work on the bits, so sorting doubles needs no fp64.
#define CLKIT_DEFINE_FLOAT_ORDINAL(Bits, infinity)                                          \
  CLKIT_GENERIC Bits clkit_ordinal_of_float(Bits bits) {                                    \
    const Bits magnitude = bits << 1 >> 1;                                                  \
    const Bits of_number = bits != magnitude ? infinity - magnitude : infinity + magnitude; \
    return magnitude > infinity ? ~(Bits)0 : of_number;                                     \
  }
CLKIT_DEFINE_FLOAT_ORDINAL(uint, 0x7f800000u)
CLKIT_DEFINE_FLOAT_ORDINAL(ulong, 0x7ff0000000000000ul)

/// The least key marks what argmin finds, or with `greatest`, argmax. Both find a NaN first.
#define CLKIT_DEFINE_KEY(T, Bits, ordinal, nan_to_zero)     \
  CLKIT_GENERIC Bits clkit_key_of(T value, bool greatest) { \
    return greatest ? ~(ordinal) : (ordinal) + nan_to_zero; \
  }
CLKIT_DEFINE_KEY(int, uint, as_uint(value ^ INT_MIN), 0)
CLKIT_DEFINE_KEY(uint, uint, value, 0)
CLKIT_DEFINE_KEY(long, ulong, as_ulong(value ^ LONG_MIN), 0)
CLKIT_DEFINE_KEY(ulong, ulong, value, 0)
CLKIT_DEFINE_KEY(float, uint, clkit_ordinal_of_float(as_uint(value)), 1)
#ifdef cl_khr_fp64
CLKIT_DEFINE_KEY(double, ulong, clkit_ordinal_of_float(as_ulong(value)), 1)
#endif
