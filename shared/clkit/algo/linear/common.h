// What the kernels of this folder share. The work-items of a group lie along a column, which is dense. On a
// CPU a group is one work-item, no barrier is left, and the loops along a column become vector code.
#pragma once

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/cl/collectives.h>

#define BYTES_OF_float 4
#define BYTES_OF_double 8
#define IS_DOUBLE (CLKIT_JOIN(BYTES_OF_, T) == 8)
#define EPSILON (IS_DOUBLE ? 0x1p-52f : 0x1p-23f)

// Where a batch starts in its buffer, and the elements from one matrix, row and column to the next.
typedef struct {
  long start, matrix, row, column;
} Steps;

CLKIT_INLINE long place_of(Steps steps, long matrix, long row, long column) {
  return steps.start + matrix * steps.matrix + row * steps.row + column * steps.column;
}

// Compilers make vector code only of a loop whose index cannot wrap around.
#if GROUP == 1
typedef size_t Index;
#else
typedef uint Index;
#endif

#define FOR_OWN(i, from, end) for (Index i = (from) + clkit_local_id(); i < (end); i += GROUP)
// The same for each run of `team` work-items.
#define FOR_TEAM(i, from, end, team) \
  for (Index i = (from) + clkit_local_id() % (team); i < (end); i += (team))

// At the top of a block, lets its sums be taken in the lanes of a vector.
#if GROUP == 1 && __clang_major__ >= 12
#define IN_ANY_ORDER _Pragma("clang fp reassociate(on)")
#else
#define IN_ANY_ORDER
#endif

CLKIT_INLINE void synchronize(void) {
#if GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if ON_CPU && defined(POCL_DEVICE_ADDRESS_BITS)
  __asm__ volatile(
      "");  // PoCL 3 may send the whole group one way at a branch that directly follows a barrier
#endif
#endif
}

// A word that orders magnitudes, with NaN last. It has a double's leading 20 bits.
CLKIT_INLINE uint magnitude_key(T value) {
#if IS_DOUBLE
  return as_ulong(value) >> 32 & 0x7fffffff;
#else
  return as_uint(value) & 0x7fffffff;
#endif
}

CLKIT_INLINE T magnitude_of(uint key) {
  CLKIT_WORDS_OF(T) bits = {{0}};
  bits.words[CLKIT_WORD_COUNT(T) - 1] = key;
  return bits.value;
}

// The largest key of a team. From Ampere on, one instruction finds a warp's.
CLKIT_INLINE uint largest_key(uint key, uint team, local uint* scratch) {
#if CLKIT_NVIDIA_SM >= 80
  if (team == 16 || team == 32) {
    uint largest = 0;
    CLKIT_UNROLL for (uint part = 0; part < 32 / team; ++part) {
      const bool is_own = clkit_local_id() % 32 / team == part;
      uint offered = is_own ? key : 0;
      __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(offered));
      largest = is_own ? offered : largest;
    }
    return largest;
  }
#endif
  return clkit_team_max(key, team, scratch);
}

// The ratio to its column below which a pivot may be nothing but rounding errors.
CLKIT_INLINE float suspect_ratio(uint n) { return fmin(2 * sqrt(n * EPSILON), 0x1p-6f); }

// Only unrolled loops keep an array in registers. A CPU's compiler would take long over them.
#if ON_CPU
#define UNROLLED _Pragma("unroll 1")
#else
#define UNROLLED _Pragma("unroll")
#endif
#define FOR_EACH(i, end) UNROLLED for (uint i = 0; i < (end); ++i)

#define SWAP(a, b)      \
  do {                  \
    const T first_ = a; \
    a = b;              \
    b = first_;         \
  } while (0)
