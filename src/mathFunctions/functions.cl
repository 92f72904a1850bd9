// Each kernel computes f(x) + f(x + step) + f(x + 2 step) + ..., for the f that `function` picks.
// One term shows the error of f, and many show its speed.
//
// Example defines: CLKIT_LANES=4

#include <clkit/cl/lanes.h>

// In the order of `functions` in main.cpp.
enum { SIN, COS, TAN, EXP, EXP2, LOG, LOG2, SQRT, RSQRT, RECIP, POWR };

// The standard has native_recip and half_recip, but spells the full one as a division.
#define recip(x) (1 / (x))

#define SUM_TERMS(term)                                     \
  for (int k = 0; k < terms; ++k, x += step) sum += (term); \
  break

#define DEFINE_KERNEL(name, prefix)                                                              \
  kernel void name(int function, global const floatn* in, global floatn* out, uint n, int terms, \
                   float step) {                                                                 \
    const size_t i = get_global_id(0);                                                           \
    if (i >= n) return;                                                                          \
    floatn x = in[i], sum = 0;                                                                   \
    switch (function) {                                                                          \
      case SIN: SUM_TERMS(prefix##sin(x));                                                       \
      case COS: SUM_TERMS(prefix##cos(x));                                                       \
      case TAN: SUM_TERMS(prefix##tan(x));                                                       \
      case EXP: SUM_TERMS(prefix##exp(x));                                                       \
      case EXP2: SUM_TERMS(prefix##exp2(x));                                                     \
      case LOG: SUM_TERMS(prefix##log(x));                                                       \
      case LOG2: SUM_TERMS(prefix##log2(x));                                                     \
      case SQRT: SUM_TERMS(prefix##sqrt(x));                                                     \
      case RSQRT: SUM_TERMS(prefix##rsqrt(x));                                                   \
      case RECIP: SUM_TERMS(prefix##recip(x));                                                   \
      case POWR: SUM_TERMS(prefix##powr(x, (floatn)2.2f));                                       \
    }                                                                                            \
    out[i] = sum;                                                                                \
  }

DEFINE_KERNEL(full_forms, )
DEFINE_KERNEL(half_forms, half_)
DEFINE_KERNEL(native_forms, native_)
