// The GPU shape of a pass. A group transforms a tile of whole lines on the chip, so that global memory is
// read once and written once. On NVIDIA, one launch may run several PASSES, each on the results of the one
// before.
//
// The host fills a group up to SMALL_GROUP work-items with lines, and never beyond LARGE_GROUP. Where
// points are strided it takes at least STRIDED_LINES lines, which lie side by side. But a long
// convolution has a group to itself.
// Interface: 7
// clang-format off
// Example defines: T=float GROUP_SIZE=128 POINTS=16 EXCHANGE=2192 LAST_PASS=0 PARAMETERS=ARRAY(out)WALK(pass)TABLE(roots)TABLE(filter)TABLE(factors) PASSES=PASS(0,out,pass,roots,filter,factors) PLANS={0,1024,16,8,64,2,1096,0,0,0,1,1,4,1,1} STAGES=STAGE(0,16,1)STAGE(0,8,16)STAGE(0,8,128)
// Example defines: T=double GROUP_SIZE=96 POINTS=6 EXCHANGE=544 LAST_PASS=0 PARAMETERS=ARRAY(out)WALK(pass)TABLE(roots) PASSES=PASS(0,out,pass,roots,0,0) PLANS={0,15,5,3,3,32,17,1,1,1,0,3,2,0,0} STAGES=STAGE(0,5,1)STAGE(0,3,5)
// Example defines: CLKIT_NVIDIA_SM=90 AHEAD=64 T=float GROUP_SIZE=128 POINTS=16 EXCHANGE=2192 LAST_PASS=1 PARAMETERS=COUNTS(progress)ARRAY(out)WALK(first_pass)TABLE(roots)WALK(last_pass)TABLE(more) PASSES=PASS(0,out,first_pass,roots,0,0)PASS(1,out,last_pass,more,0,0) PLANS={0,256,16,16,16,8,274,1,0,0,0,0,0,0,0},{1,15,5,3,3,32,17,1,1,1,0,0,0,0,0} STAGES=STAGE(0,16,1)STAGE(0,16,16)STAGE(1,5,1)STAGE(1,3,5)
// clang-format on

#include <clkit/algo/fft/fft_ends.h>
#include <clkit/algo/fft/fft_local_stages.h>

// The upper half of a chirped line is padding, or of a line of reals at least the last quarter.
CLKIT_INLINE bool is_point(Plan plan, Role role, int i, int radix) {
  const int end = !plan.chirped ? plan.length : plan.reads == REALS ? 3 * plan.length / 4 : plan.length / 2;
  return offset_of(plan, i, radix) < end && holds(plan, role, i, radix);
}

CLKIT_INLINE bool is_padding(Plan plan, Pass pass, uint r) { return plan.chirped && r >= pass.length; }

// A chirped pass has a filter for its own lines. Other passes have factors for the whole axis.
CLKIT_INLINE uint factor_index(Plan plan, Track track, uint r) {
  return plan.chirped ? r : track.position + r * track.step;
}

CLKIT_INLINE void read_line(Plan plan, uint tile, Complex* points, global const Pair* in, Pass pass,
                            global const Pair* filter) {
  const Role role = role_for(plan, plan.strided_in);
  const uint line = tile * plan.lines + role.line;
  const int radix = plan.first_radix;
  if (!plan.strided_in) pass.in_stride = pass.inner = 1;
  const Track track = track_of(pass, min(line, pass.lines - 1), pass.in_stride, plan.reads, pass.in_points);
  // Every load goes out before any is used. In one loop, each would wait in a branch of its own.
  FOR_HELD(i, radix) {
    const uint r = role.item + offset_of(plan, i, radix);
    const bool exists = line < pass.lines && is_point(plan, role, i, radix) && !is_padding(plan, pass, r);
    points[i] = exists ? fetch(plan.reads, in, pass, track, r) : complex_of(0, 0);
  }
  FOR_HELD(i, radix) {
    const uint r = role.item + offset_of(plan, i, radix);
    if (!is_point(plan, role, i, radix)) continue;
    points[i] = scale_parts(points[i], input_factors(pass));
    if (plan.chirps_in)
      points[i] = times(points[i], conjugate(from_pair(filter[factor_index(plan, track, r)])));
    if (plan.twisted) points[i] = twist(pass, points[i], r, place_in_span(pass, line));
  }
}

CLKIT_INLINE void write_line(Plan plan, uint tile, Complex* points, global Pair* out, Pass pass,
                             global const Pair* factors, local Pair* exchange) {
  const Role role = role_for(plan, plan.strided_out);
  const uint line = tile * plan.lines + role.line;
  const int radix = plan.last_radix;
  const bool is_tangled = plan.writes == TANGLED;
  if (!plan.strided_out) pass.out_stride = pass.inner = 1;
  const Track track = track_of(pass, line, pass.out_stride, plan.writes, pass.out_points);
  exchange += role.line * plan.pitch;
  if (is_tangled) barrier(CLK_LOCAL_MEM_FENCE);
  FOR_HELD(i, radix) {
    const uint r = role.item + offset_of(plan, i, radix);
    if (!is_point(plan, role, i, radix)) continue;
    if (plan.filters_out)
      points[i] = conjugate(times(points[i], from_pair(factors[factor_index(plan, track, r)])));
    if (is_tangled) exchange[r] = to_pair(points[i]);
  }
  if (is_tangled) barrier(CLK_LOCAL_MEM_FENCE);
  if (line >= pass.lines || is_spare(plan)) return;
  FOR_HELD(i, radix) {
    const uint r = role.item + offset_of(plan, i, radix);
    if (!is_point(plan, role, i, radix) || is_padding(plan, pass, r)) continue;
    const Pair partner = is_tangled ? exchange[r == 0 ? 0 : pass.length - r] : (Pair)0;
    deliver(plan.writes, points[i], from_pair(partner), out, pass, track, r);
  }
}

// A group this large has a compute unit to itself, so nothing loads while it computes. It asks the L2
// cache for the tile AHEAD places later, and shares each cache line with its neighbours.
CLKIT_INLINE void prefetch_lines(Plan plan, uint tile, global const Pair* in, Pass pass) {
#if CLKIT_NVIDIA_SM && AHEAD
  if (!plan.strided_in || plan.reads != PLAIN || plan.lines * plan.length <= 8192) return;
  const uint in_cache_line = 128 / sizeof(Pair), later = (tile + AHEAD) * plan.lines;
  if (later >= pass.lines) return;
  const uint place = later % in_cache_line;
  const uint end = min(place + plan.lines, in_cache_line) * plan.length / in_cache_line;
  in += pass.in_offset + line_start(later - place, plan.length, pass.in_stride);
  for (uint r = place * plan.length / in_cache_line + get_local_id(0); r < end; r += GROUP_SIZE) {
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(in + (ulong)r * pass.in_stride));
  }
#else
  (void)plan, (void)tile, (void)in, (void)pass;
#endif
}

// A work-item has the same points in the first and last stages if their radices are equal. In a power of two
// it has them anyway, in another order.
CLKIT_INLINE int slot_of(Plan plan, int i, int radix) {
  return plan.first_radix == plan.last_radix ? i : offset_of(plan, i, radix) / plan.items;
}

// The middle of Bluestein's algorithm: see chirp.cpp.
CLKIT_INLINE void apply_filter(Plan plan, Complex* points, global const Pair* spectrum) {
  const Role role = role_for(plan, plan.strided_in);
  const int radix = plan.last_radix;
  Complex in_order[POINTS];
  FOR_HELD(i, radix) {
    const Pair factor =
        holds(plan, role, i, radix) ? (spectrum + role.item)[offset_of(plan, i, radix)] : (Pair)0;
    in_order[slot_of(plan, i, radix)] = conjugate(times(points[i], from_pair(factor)));
  }
  FOR_HELD(i, plan.first_radix) points[i] = in_order[slot_of(plan, i, plan.first_radix)];
}

// In a chirped pass, lines of pass.length points are padded, and `factors` is the filter's spectrum.
CLKIT_INLINE void transform_tile(Plan plan, uint tile, global const Pair* in, global Pair* out, Pass pass,
                                 global const Pair* twiddles, global const Pair* filter,
                                 global const Pair* factors, local Pair* exchange) {
  Complex points[POINTS];
  if (!plan.chirped) pass.length = plan.length;
  read_line(plan, tile, points, in, pass, filter);
  if (!plan.chirped) prefetch_lines(plan, tile, in, pass);
  transform(plan, points, exchange, twiddles);
  if (plan.chirped) {
    apply_filter(plan, points, factors);
    barrier(CLK_LOCAL_MEM_FENCE);
    // The same tables, for pass.lines is not 0. But a compiler that knew so would hold all their entries in
    // registers from the first transform on.
    twiddles += pass.lines == 0, filter += pass.lines == 0;
    transform(plan, points, exchange, twiddles);
  }
  write_line(plan, tile, points, out, pass, plan.chirped ? filter : factors, exchange);
}

constant Plan plans[] = {PLANS};

#if LAST_PASS > 0
#include <clkit/cl/nvidia/turns.h>
#endif

// The host lists the PARAMETERS, and says in PASSES which of them each pass takes.
#define COUNTS(name) , global uint* name
#define ARRAY(name) , global Pair* name
#define TABLE(name) , global const Pair* restrict name
#define WALK(name) , Pass name
kernel CLKIT_GROUP(GROUP_SIZE, 1) void fft_passes(global const Pair* in PARAMETERS) {
  local Pair exchange[EXCHANGE];
#if LAST_PASS == 0
#define PASS(n, out, pass, twiddles, filter, factors) \
  transform_tile(plans[n], get_group_id(0), in, out, pass, twiddles, filter, factors, exchange);
#else
  const uint turn = clkit_take_turn(progress, (local uint*)exchange);
  uint first = 0, end = 0;  // of a pass's turns
#define PASS(n, out, pass, twiddles, filter, factors)                                           \
  first = end, end += (pass.lines - 1) / plans[n].lines + 1;                                    \
  if (turn < end) {                                                                             \
    clkit_wait_for_turns(progress, first);                                                      \
    transform_tile(plans[n], turn - first, in, out, pass, twiddles, filter, factors, exchange); \
    clkit_end_turn(progress, n < LAST_PASS);                                                    \
    return;                                                                                     \
  }                                                                                             \
  in = out;
#endif
  PASSES
}
