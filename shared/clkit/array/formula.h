// An Expression in a kernel. Its operands differ from one to the next, so the host lists them in two
// macros, and the code here is written once for each entry:
//
//     ARRAYS(X)    X(k, name, Type, Bits, decode)    loaded as Bits; decode() makes the text's Type of them
//     NUMBERS(X)   X(k, name, Type)
#pragma once

// What the host defines for an array of floats.
#ifndef FORMULA
#define ARRAYS(X) X(0, in, float, uint, as_float)
#define ARRAY_COUNT 1
#define POSITIONS 0
#define NUMBERS(X)
#define INDEX_NAME i
#define FORMULA in
#define RESULT float
#define COMPONENTS 1
#define ENCODE(value) (float)(value)
#endif

#include <clkit/array/grid.h>
#include <clkit/cl/bfloat16.h>
#include <clkit/cl/half.h>
#include <clkit/cl/lanes.h>

// A compiler makes vectors of a long formula only while it is still a loop.
#ifdef INLINE_MATH
#include <clkit/array/inline_math.h>
#define FOR_RESULTS(lane) _Pragma("unroll 1") for (uint lane = 0; lane < CLKIT_LANES; ++lane)
#else
#define FOR_RESULTS CLKIT_FOR_LANES
#endif

#if CLKIT_LANES == 1
CLKIT_DEFINE_LANE_MOVES(uint4, uint4)  // the bits of a 16-byte element
#endif

#define Result RESULT
typedef CLKIT_WIDEN(Result) Results;
typedef CLKIT_LANES_OF(Result) ResultLanes;

#ifndef ARRAY_SPACE
#define ARRAY_SPACE global const
#endif

/// A kernel's parameters start with INPUT_PARAMETERS, and its body with `const Inputs inputs = INPUTS;`.
#define ARRAY_PARAMETER(k, name, Type, Bits, decode) ARRAY_SPACE Bits *array##k,
#define NUMBER_PARAMETER(k, name, Type) Type number##k,
#define INPUT_PARAMETERS ARRAYS(ARRAY_PARAMETER) NUMBERS(NUMBER_PARAMETER)

#define ARRAY_ARGUMENT(k, name, Type, Bits, decode) array##k,
#define NUMBER_ARGUMENT(k, name, Type) number##k,
#define INPUTS \
  { ARRAYS(ARRAY_ARGUMENT) NUMBERS(NUMBER_ARGUMENT) 0 }

#define ARRAY_MEMBER(k, name, Type, Bits, decode) ARRAY_SPACE Bits* array##k;
#define NUMBER_MEMBER(k, name, Type) Type number##k;
typedef struct {
  ARRAYS(ARRAY_MEMBER) NUMBERS(NUMBER_MEMBER) int end;
} Inputs;

/// A vector from each array.
#define LANES_MEMBER(k, name, Type, Bits, decode) CLKIT_LANES_OF(Bits) array##k;
typedef struct {
  ARRAYS(LANES_MEMBER) int end;
} Operands;

#define ADDRESS(k) (inputs->array##k + place.of[FIRST_ARRAY + k])
#define STEP(k) step.of[FIRST_ARRAY + k]

/// The operands as the parameters of a function that holds the user's text, and as its arguments.
#define ARRAY_VALUE(k, name, Type, Bits, decode) Type name __attribute__((unused)),
#define NUMBER_VALUE(k, name, Type) Type name __attribute__((unused)),
#define ELEMENT(k, name, Type, Bits, decode) decode(*ADDRESS(k)),
#define LANE(k, name, Type, Bits, decode) decode(operands->array##k.lane[lane]),
#define NUMBER(k, name, Type) inputs->number##k,

/// How to load the vectors that start at a place: lane by lane; whole, if their steps are 1 or 0; the same,
/// if they are also quick, as lanes.h says; or EACH_AS_IT_CAN. The others leave no branch between loads.
typedef enum { STRIDED, CONTIGUOUS, QUICK, EACH_AS_IT_CAN } Access;

CLKIT_INLINE Access access_at(const Inputs* inputs, Place place, Place step) {
#define REPEATS(k) (ARRAY_COUNT > 1 && STEP(k) == 0)
#define LIMIT_ACCESS(k, name, Type, Bits, decode)  \
  if (!REPEATS(k) && STEP(k) != 1) return STRIDED; \
  if (!REPEATS(k) && !clkit_is_quick(ADDRESS(k))) access = CONTIGUOUS;
  Access access = QUICK;
  ARRAYS(LIMIT_ACCESS)
  return access;
}

/// Loads the vectors of the arrays whose bits are set in `which`.
CLKIT_INLINE void load_operands(Operands* operands, uint which, const Inputs* inputs, Place place, Place step,
                                Access access) {
#define LOAD(k, name, Type, Bits, decode)                                                               \
  if (which >> k & 1) {                                                                                 \
    if (access == STRIDED) {                                                                            \
      CLKIT_FOR_LANES(lane) operands->array##k.lane[lane] = ADDRESS(k)[lane * STEP(k)];                 \
    } else if (access == EACH_AS_IT_CAN || REPEATS(k)) {                                                \
      operands->array##k.all = clkit_gather(ADDRESS(k), STEP(k));                                       \
    } else {                                                                                            \
      operands->array##k.all = access == QUICK ? clkit_load_quick(ADDRESS(k)) : clkit_load(ADDRESS(k)); \
    }                                                                                                   \
  }
  ARRAYS(LOAD)
}

/// Asks a CPU for the arrays whose bits are set in `which`.
CLKIT_INLINE void prefetch_operands(uint which, const Inputs* inputs, Place place) {
#define PREFETCH(k, name, Type, Bits, decode) \
  if (which >> k & 1) clkit_prefetch(ADDRESS(k));
  ARRAYS(PREFETCH)
}

#if COMPONENTS  // statements have no value

#define POSITION (SLOTS - 1)

CLKIT_INLINE Result clkit_formula(ARRAYS(ARRAY_VALUE) NUMBERS(NUMBER_VALUE) ulong INDEX_NAME,
                                  ulong clkit_position) {
  (void)INDEX_NAME, (void)clkit_position;
  _Static_assert(vec_step((FORMULA)) == COMPONENTS,
                 "NVIDIA would copy a real number into both complex parts");
  return ENCODE((FORMULA));
}

CLKIT_INLINE Result result_at(const Inputs* inputs, Place place) {
  return clkit_formula(ARRAYS(ELEMENT) NUMBERS(NUMBER) place.of[INDEX], place.of[POSITION]);
}

CLKIT_INLINE Results results_of(const Operands* operands, const Inputs* inputs, Place place, Place step) {
  (void)inputs;
  ResultLanes results;
  FOR_RESULTS(lane) {
    results.lane[lane] = clkit_formula(ARRAYS(LANE) NUMBERS(NUMBER) place.of[INDEX] + lane * step.of[INDEX],
                                       place.of[POSITION] + lane * step.of[POSITION]);
  }
  return results.all;
}

/// The vector that starts at `place`.
CLKIT_INLINE Results results_at(const Inputs* inputs, Place place, Place step, Access access) {
  Operands operands;
  load_operands(&operands, ~0u, inputs, place, step, access);
  return results_of(&operands, inputs, place, step);
}

#endif
