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
#define CLKIT_DEFINE_KEY(T, Bits, ascending) \
  CLKIT_GENERIC Bits clkit_key_of(T value, bool greatest) { return greatest ? ~(ascending) : (ascending); }
CLKIT_DEFINE_KEY(int, uint, as_uint(value ^ INT_MIN))
CLKIT_DEFINE_KEY(uint, uint, value)
CLKIT_DEFINE_KEY(long, ulong, as_ulong(value ^ LONG_MIN))
CLKIT_DEFINE_KEY(ulong, ulong, value)

// A CPU's compiler makes vectors of the test for NaN only if it is on integers.
#define CLKIT_DEFINE_FLOAT_KEY(T, Bits, Signed)                                                            \
  CLKIT_GENERIC Bits clkit_key_of(T value, bool greatest) {                                                \
    const Bits bits = as_##Bits(value), sign = ~(~(Bits)0 >> 1);                                           \
    const Bits ascending = (as_##Signed(bits) < 0 ? -bits : bits) ^ (~bits & sign);                        \
    const bool is_nan = CLKIT_CPU ? as_##Signed(bits & ~sign) > as_##Signed((T)INFINITY) : value != value; \
    return (greatest ? ~ascending : ascending) & ((Bits)is_nan - 1);                                       \
  }
CLKIT_DEFINE_FLOAT_KEY(float, uint, int)
#ifdef cl_khr_fp64
CLKIT_DEFINE_FLOAT_KEY(double, ulong, long)
#endif
