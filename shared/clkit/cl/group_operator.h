// The one type and operator of a program, which group.h, warp_scan.h and nvidia/lookback.h use, and which
// Operator::defines() gives. They add uints, unless you define these before the first #include:
//
//     #define CLKIT_VALUE float
//     #define CLKIT_COMBINE(a, b) fmax(a, b)
//     #define CLKIT_IDENTITY (-INFINITY)
//
// The type has 32 or 64 bits. The operator must be associative; `a` always comes from before `b`.

#ifndef CLKIT_VALUE
#define CLKIT_VALUE uint
#endif
#ifndef CLKIT_COMBINE
#define CLKIT_COMBINE(a, b) a + b
#define CLKIT_IDENTITY 0
#endif

#ifndef CLKIT_GROUP_OPERATOR
#define CLKIT_GROUP_OPERATOR CLKIT_QUOTE((CLKIT_VALUE, CLKIT_COMBINE(a, b), CLKIT_IDENTITY))
#define CLKIT_QUOTE(text) CLKIT_QUOTE_EXPANDED(text)
#define CLKIT_QUOTE_EXPANDED(text) #text

#ifndef CLKIT_SCRATCH_BYTES
#define CLKIT_SCRATCH_BYTES (sizeof(CLKIT_VALUE) > 8 ? sizeof(CLKIT_VALUE) : 8)
#endif
_Static_assert(sizeof(CLKIT_VALUE) % 4 == 0, "CLKIT_VALUE is too narrow: use collectives.h");

#include <clkit/cl/operators.h>

CLKIT_INLINE CLKIT_VALUE clkit_combine(CLKIT_VALUE a, CLKIT_VALUE b) { return CLKIT_COMBINE(a, b); }
CLKIT_INLINE CLKIT_VALUE clkit_identity(void) { return CLKIT_IDENTITY; }

// A type of its own, since CLKIT_VALUE may be a vector or a struct as well as a number.
typedef struct {
  CLKIT_VALUE value;
} ClkitValue;
CLKIT_DEFINE_TYPE(ClkitValue)
CLKIT_DEFINE_OPERATOR(boxed, ClkitValue, (ClkitValue){clkit_combine(a.value, b.value)},
                      (ClkitValue){clkit_identity()})

/// The values of the work-items before this one in its team, combined. `total` gets those of all.
CLKIT_INLINE CLKIT_VALUE clkit_team_exclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total, uint team,
                                                   local uint* scratch) {
  ClkitValue all = {value};
  const ClkitValue before = clkit_team_scan_boxed(all, &all, team, scratch);
  *total = all.value;
  return before.value;
}

CLKIT_INLINE CLKIT_VALUE clkit_team_reduce(CLKIT_VALUE value, uint team, local uint* scratch) {
  clkit_team_exclusive_scan(value, &value, team, scratch);
  return value;
}
#endif

// Each #include declares this again, with the operator as its label. Two labels are a compile error.
void clkit_one_operator(void) __asm__(CLKIT_GROUP_OPERATOR);  // for several, use collectives.h
