// Several axes of small arrays in one launch. A group holds ARRAYS of them in local memory, and transforms
// them in place, by decimation in frequency. That leaves each index with its digits reversed.
// Interface: 1
// clang-format off
// Example defines: T=float GROUP=256 FORM=1 POINTS=592 LAST_LENGTH=37 ARRAYS=3 ROOTS=53 STAGES=STAGE(37,1,1,1,0)STAGE(4,148,37,37,37)STAGE(4,37,148,37,53)
// Example defines: T=double GROUP=64 FORM=0 POINTS=48 LAST_LENGTH=16 ARRAYS=1 ROOTS=0 STAGES=STAGE(3,16,16,16,0)STAGE(16,1,1,1,0)
// clang-format on

#include <clkit/algo/fft/fft_butterfly.h>

#define TOTAL (ARRAYS * POINTS)
#define FOR_OWN(i, end) for (uint i = get_local_id(0); i < (end); i += GROUP)
#define FOR_TURNS(turn, i, end) \
  CLKIT_UNROLL for (uint turn = 0, i = get_local_id(0); turn < ((end)-1) / GROUP + 1; ++turn, i += GROUP)
#define TURNS ((TOTAL - 1) / GROUP + 1)

// A spectrum of reals has only the first columns of the last axis.
enum { COMPLEX, FROM_REALS, TO_REALS, COLUMNS = FORM == COMPLEX ? LAST_LENGTH : LAST_LENGTH / 2 + 1 };
#define SPECTRUM (TOTAL / LAST_LENGTH * COLUMNS)

/// Its butterflies take points that lie `stride` apart, along an axis whose points lie `inner` apart. STAGES
/// also says what its digit of a result's index is worth, and where its roots of unity start.
typedef struct {
  uint radix, stride, inner;
} Stage;

/// The gaps keep even strides in different banks.
CLKIT_INLINE uint padded(uint place) { return LAST_LENGTH % 2 ? place : place + place / 16; }

CLKIT_INLINE uint place_of_result(uint index) {
  uint place = index;
#define STAGE(radix, stride, weight, inner, first_root) place += index / weight % radix * (stride - weight);
  STAGES
#undef STAGE
  return place;
}

CLKIT_INLINE uint index_in_whole(uint i) { return i / COLUMNS * LAST_LENGTH + i % COLUMNS; }

CLKIT_INLINE uint roots_of(Stage stage) {
  const bool needs_roots = stage.stride > stage.inner || stage.radix > LARGEST_RADIX;
  return needs_roots ? stage.radix * stage.stride / stage.inner : 0;
}

CLKIT_INLINE void make_roots(Stage stage, local Pair* roots) {
  if (roots_of(stage) > 0) FOR_OWN(k, roots_of(stage)) roots[k] = to_pair(root_of_unity(k, roots_of(stage)));
}

/// The other axes need only the spectrum's columns.
CLKIT_INLINE uint butterflies_of(Stage stage) { return (stage.inner > 1 ? SPECTRUM : TOTAL) / stage.radix; }

CLKIT_INLINE uint first_point_of(Stage stage, uint number) {
  if (FORM == TO_REALS && stage.inner > 1) number = index_in_whole(number);
  if (FORM == FROM_REALS && stage.inner > 1)
    number = number / COLUMNS * LAST_LENGTH + place_of_result(number % COLUMNS);
  return number + number / stage.stride * stage.stride * (stage.radix - 1);
}

CLKIT_INLINE void run_butterflies(Stage stage, local Pair* points, local const Pair* roots) {
#define POINT(r) \
  points[stage.stride % 16 ? padded(first + r * stage.stride) : padded(first) + r * padded(stage.stride)]
#pragma unroll 1
  FOR_OWN(number, butterflies_of(stage)) {
    const uint first = first_point_of(stage, number), position = first % stage.stride / stage.inner;
    Complex held[LARGEST_RADIX];
    CLKIT_UNROLL for (uint r = 0; r < stage.radix; ++r) held[r] = from_pair(POINT(r));
    butterfly(held, stage.radix);
    CLKIT_UNROLL for (uint r = 0; r < stage.radix; ++r) {
      if (r > 0 && roots_of(stage) > 0) held[r] = times(held[r], from_pair(roots[r * position]));
      POINT(r) = to_pair(held[r]);
    }
  }
}

/// For a number below twice the radix.
CLKIT_INLINE uint wrapped(uint number, uint radix) { return min(number, number - radix); }

/// For a radix that has no butterfly, which is the last of its axis. Points j and radix - j meet conjugate
/// roots, and so do results k and radix - k. A job sums a run of such pairs of results, which share its
/// loads.
CLKIT_INLINE void run_sums(Stage stage, local Pair* points, local const Pair* roots) {
  const uint pairs = stage.radix / 2 + 1, lines = butterflies_of(stage);
  const uint run = (pairs - 1) / (GROUP > lines ? GROUP / lines : 1) + 1,
             jobs = lines * ((pairs - 1) / run + 1);
#define FOR_RUN(i) CLKIT_UNROLL for (uint i = 0; i < run; ++i)
  Pair evens[2 * TURNS], odds[2 * TURNS];
  FOR_TURNS(turn, job, jobs) {
    if (job >= jobs) continue;
    const uint first = first_point_of(stage, job % lines), k = job / lines * run;
    FOR_RUN(i) evens[turn * run + i] = POINT(0), odds[turn * run + i] = 0;
#pragma unroll 2
    for (uint j = 1, start = k; j < pairs; ++j, start = wrapped(start + k, stage.radix)) {
      const Pair own = POINT(j), mirrored = POINT((stage.radix - j));
      uint root = start;
      FOR_RUN(i) {
        const Pair factor = roots[root];
        evens[turn * run + i] += factor.x * (own + mirrored),
            odds[turn * run + i] += factor.y * (own - mirrored);
        root = wrapped(root + j, stage.radix);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_TURNS(turn, job, jobs) FOR_RUN(i) {
    const uint first = first_point_of(stage, job % lines), k = job / lines * run + i;
    if (job >= jobs || k >= pairs) continue;
    const Complex even = from_pair(evens[turn * run + i]),
                  odd = times_minus_i(from_pair(odds[turn * run + i]));
    POINT(k) = to_pair(minus(even, odd));
    if (k > 0) POINT((stage.radix - k)) = to_pair(plus(even, odd));
  }
}

/// Past the `lines` that the group has, it repeats the last element.
CLKIT_INLINE Pair fetch(global const T* in, uint lines, uint i) {
  i = min(i, lines * LAST_LENGTH - 1);
  if (FORM == FROM_REALS) return (Pair)(in[i], 0);
  if (FORM == COMPLEX) return ((global const Pair*)in)[i];
  // The missing half would only double the real part.
  const uint k = i % LAST_LENGTH;
  const Pair point = ((global const Pair*)in)[i / LAST_LENGTH * COLUMNS + min(k, COLUMNS - 1u)];
  return k >= COLUMNS ? 0 : k == 0 || 2 * k == LAST_LENGTH ? point : 2 * point;
}

/// The offsets count reals.
kernel CLKIT_GROUP(GROUP, 1) void transform_small(global const T* in, ulong in_offset, global T* out,
                                                  ulong out_offset, ulong arrays, uint inverse,
                                                  uint divisor) {
  local Pair points[TOTAL + TOTAL / 16], roots[ROOTS + 1];
  const ulong group = get_group_id(0);
  const uint lines = min(arrays - group * ARRAYS, (ulong)ARRAYS) * (POINTS / LAST_LENGTH);
  in += in_offset + group * (FORM == FROM_REALS ? TOTAL : 2 * SPECTRUM);
  out += out_offset + group * (FORM == TO_REALS ? TOTAL : 2 * SPECTRUM);

  Pair held[TURNS];
  FOR_TURNS(turn, i, TOTAL) held[turn] = fetch(in, lines, i);
#define STAGE(radix, stride, weight, inner, first_root) \
  make_roots((Stage){radix, stride, inner}, roots + first_root);
  STAGES
#undef STAGE
  FOR_TURNS(turn, i, TOTAL) if (i < TOTAL) points[padded(i)] = held[turn] * part_factors(1, inverse);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // in place, it also parts reads from writes

#define STAGE(radix, stride, weight, inner, first_root)                         \
  if (radix > LARGEST_RADIX)                                                    \
    run_sums((Stage){radix, stride, inner}, points, roots + first_root);        \
  else                                                                          \
    run_butterflies((Stage){radix, stride, inner}, points, roots + first_root); \
  barrier(CLK_LOCAL_MEM_FENCE);
  STAGES

  const Pair factors = part_factors(1 / (T)divisor, inverse);
#pragma unroll 4
  FOR_OWN(i, lines * (FORM == TO_REALS ? LAST_LENGTH : COLUMNS)) {
    const Pair result = points[padded(place_of_result(FORM == FROM_REALS ? index_in_whole(i) : i))] * factors;
    if (FORM == TO_REALS) out[i] = result.x;
    if (FORM != TO_REALS) ((global Pair*)out)[i] = result;
  }
}
