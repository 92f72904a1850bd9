// All axes of a small array in one launch. A group holds the array in local memory. In each stage of
// Stockham's algorithm a work-item sums one result, so no size or radix need be compiled in.
// Interface: 1
// Example defines: T=float GROUP=256 BYTES=16384 ROOTS=256
// Example defines: T=double GROUP=1024 BYTES=32768 ROOTS=512

#include <clkit/algo/fft/fft_complex.h>

#define POINTS (BYTES / sizeof(Pair))
#define MOST_STAGES 12
#define FOR_OWN(i, end) for (uint i = get_local_id(0); i < (end); i += GROUP)
#define FOR_HELD(h, i)                                                             \
  CLKIT_UNROLL for (uint h = 0, i = get_local_id(0); h < (POINTS - 1) / GROUP + 1; \
                    ++h, i += GROUP) if (i < plan.points)

// It joins transforms of `span` points, `radix` at a time, along an axis whose points lie `inner` apart.
typedef struct {
  ushort length, inner, span, radix;
} Stage;

enum { COMPLEX, FROM_REALS, TO_REALS };

// As in small.cpp. A spectrum of reals has only the first half of each last axis, which is `width` long.
typedef struct {
  ulong in_offset, out_offset;
  uint points, width, form, inverse, divisor, stage_count;
  Stage stages[MOST_STAGES];
} Plan;

CLKIT_INLINE size_t place_in_half(Plan plan, uint i) {
  return (get_group_id(0) * (plan.points / plan.width) + i / plan.width) * (plan.width / 2 + 1) +
         i % plan.width;
}

CLKIT_INLINE Pair fetch(global const T* in, Plan plan, uint i) {
  const size_t point = get_group_id(0) * plan.points + i;
  if (plan.form == FROM_REALS) return (Pair)(in[plan.in_offset + point], 0);
  if (plan.form == COMPLEX) return vload2(plan.in_offset + point, in);
  // The missing half would only double the real part.
  const uint twice_k = 2 * (i % plan.width);
  if (twice_k > plan.width) return 0;
  return vload2(plan.in_offset + place_in_half(plan, i), in) *
         (twice_k == 0 || twice_k == plan.width ? 1 : 2);
}

CLKIT_INLINE void deliver(Pair value, global T* out, Plan plan, uint i) {
  const size_t point = get_group_id(0) * plan.points + i;
  if (plan.form == TO_REALS) out[plan.out_offset + point] = value.x;
  if (plan.form == COMPLEX) vstore2(value, plan.out_offset + point, out);
  if (plan.form == FROM_REALS && 2 * (i % plan.width) <= plan.width)
    vstore2(value, plan.out_offset + place_in_half(plan, i), out);
}

CLKIT_INLINE Pair result_of(Stage stage, uint i, local const Pair* points, local const Pair* roots) {
  const uint position = i / stage.inner % stage.length, joined = stage.span * stage.radix,
             turn = position % joined;
  const uint step = stage.length / stage.radix * stage.inner;
  points += i - position * stage.inner + (position / joined * stage.span + turn % stage.span) * stage.inner;
  Complex sum = from_pair(*points);
  for (uint r = 1, root = turn; r < stage.radix; ++r) {
    sum = plus(sum, times(from_pair(points[r * step]), from_pair(roots[root])));
    root += root + turn < joined ? turn : turn - joined;
  }
  return to_pair(sum);
}

kernel CLKIT_GROUP(GROUP, 1) void transform_small(global const T* in, global T* out, Plan plan) {
  local Pair points[POINTS], roots[ROOTS];
  Pair held[(POINTS - 1) / GROUP + 1];
  FOR_HELD(h, i) held[h] = fetch(in, plan, i) * part_factors(1, plan.inverse);
  for (uint number = 0; number < plan.stage_count; ++number) {
    const Stage stage = plan.stages[number];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // in place, it also parts reads from writes
    FOR_HELD(h, i) points[i] = held[h];
    FOR_OWN(k, stage.span * stage.radix) roots[k] = to_pair(root_of_unity(k, stage.span * stage.radix));
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_HELD(h, i) held[h] = result_of(stage, i, points, roots);
  }
  FOR_HELD(h, i) deliver(held[h] * part_factors(1 / (T)plan.divisor, plan.inverse), out, plan, i);
}
