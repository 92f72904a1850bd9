// The type and operator of group.h, warp_scan.h and lookback.h. They add uints, unless you define
// these before the #include:
//
//     #define CLKIT_VALUE float
//     #define CLKIT_COMBINE(a, b) fmax(a, b)
//     #define CLKIT_IDENTITY (-INFINITY)
//
// The type has 32 or 64 bits. The operator must be associative; `a` always comes from before `b`.
#pragma once

#ifndef CLKIT_VALUE
#define CLKIT_VALUE uint
#endif
#ifndef CLKIT_COMBINE
#define CLKIT_COMBINE(a, b) a + b
#define CLKIT_IDENTITY 0
#endif

CLKIT_INLINE CLKIT_VALUE clkit_combine(CLKIT_VALUE a, CLKIT_VALUE b) { return CLKIT_COMBINE(a, b); }
CLKIT_INLINE CLKIT_VALUE clkit_identity(void) { return CLKIT_IDENTITY; }
