// What lets one name in the toolkit serve every number type.
#pragma once

/// Marks one of several functions of the same name. The compiler chooses by the arguments' types.
#define CLKIT_GENERIC CLKIT_INLINE __attribute__((overloadable))

#ifdef cl_khr_fp64
#define CLKIT_FOR_DOUBLE(DEFINE) DEFINE(double, -INFINITY, INFINITY)
#else
#define CLKIT_FOR_DOUBLE(DEFINE)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLKIT_FOR_HALF(DEFINE) DEFINE(half, -INFINITY, INFINITY)
#else
#define CLKIT_FOR_HALF(DEFINE)
#endif

/// DEFINE(type, lowest, highest) for each number type that the device computes in.
#define CLKIT_FOR_EACH_NUMBER(DEFINE) \
  DEFINE(char, CHAR_MIN, CHAR_MAX)    \
  DEFINE(uchar, 0, UCHAR_MAX)         \
  DEFINE(short, SHRT_MIN, SHRT_MAX)   \
  DEFINE(ushort, 0, USHRT_MAX)        \
  DEFINE(int, INT_MIN, INT_MAX)       \
  DEFINE(uint, 0, UINT_MAX)           \
  DEFINE(long, LONG_MIN, LONG_MAX)    \
  DEFINE(ulong, 0, ULONG_MAX)         \
  DEFINE(float, -INFINITY, INFINITY)  \
  CLKIT_FOR_DOUBLE(DEFINE)            \
  CLKIT_FOR_HALF(DEFINE)

/// As in NumPy, a NaN on either side wins. They take vectors too.
#define CLKIT_LESSER(a, b) ((a) < (b) || (a) != (a) ? (a) : (b))
#define CLKIT_GREATER(a, b) ((a) > (b) || (a) != (a) ? (a) : (b))

/// A value of any type as 32-bit words, which is how it travels between work-items.
#define CLKIT_WORD_COUNT(T) ((uint)(sizeof(T) + 3) / 4)
#define CLKIT_WORDS_OF(T)            \
  union {                            \
    uint words[CLKIT_WORD_COUNT(T)]; \
    T value;                         \
  }

/// The body of a function that returns `from` with each `word` of it replaced by `moved`.
#define CLKIT_MOVE_WORDS(T, from, moved)                        \
  CLKIT_WORDS_OF(T) parts = {{0}};                              \
  parts.value = from;                                           \
  CLKIT_UNROLL for (uint i = 0; i < CLKIT_WORD_COUNT(T); ++i) { \
    const uint word = parts.words[i];                           \
    parts.words[i] = moved;                                     \
  }                                                             \
  return parts.value

/// Unrolls the loop that follows, in a macro too, so that the arrays that it indexes stay in registers.
/// Given a plain `#pragma unroll`, some versions of clang unroll a loop in part before they inline, and
/// so before they know its length.
/// The host gives a CPU a GPU's kernel only to test it, and unrolled that would take seconds to compile.
#if defined(CLKIT_MALI) && !CLKIT_CPU && (defined(__x86_64__) || defined(__aarch64__))
#define CLKIT_UNROLL _Pragma("unroll 1")
#elif defined(__clang__) && !CLKIT_NVIDIA_SM && !CLKIT_SIMULATOR
#define CLKIT_UNROLL _Pragma("clang loop unroll(full)")
#else
#define CLKIT_UNROLL _Pragma("unroll")
#endif
