// The GPU shape of a pass. A group transforms whole lines on the chip, so that global memory is read once
// and written once.
//
// The host fills a group up to SMALL_GROUP work-items with lines, and never beyond LARGE_GROUP. Where
// points are strided it takes at least STRIDED_LINES lines, which lie side by side. But a long
// convolution has a group to itself.
// Interface: 5
// clang-format off
// Example defines: T=float LENGTH=1024 STAGES=STAGE(16,1)STAGE(8,16)STAGE(8,128) FIRST_RADIX=16 LAST_RADIX=8 POINTS=16 ITEMS=64 LINES=2 STRIDED_IN=0 STRIDED_OUT=0 TWISTED=0 CHIRPED=1 READS=1 WRITES=4 CHIRPS_IN=1 FILTERS_OUT=1
// Example defines: T=double LENGTH=15 STAGES=STAGE(5,1)STAGE(3,5) FIRST_RADIX=5 LAST_RADIX=3 POINTS=6 ITEMS=3 LINES=32 STRIDED_IN=1 STRIDED_OUT=1 TWISTED=1 CHIRPED=0 READS=3 WRITES=2 CHIRPS_IN=0 FILTERS_OUT=0
// Example defines: CLKIT_NVIDIA_SM=90 AHEAD=64 T=float LENGTH=4096 STAGES=STAGE(16,1)STAGE(16,16)STAGE(16,256) FIRST_RADIX=16 LAST_RADIX=16 POINTS=16 ITEMS=256 LINES=4 STRIDED_IN=1 STRIDED_OUT=1 TWISTED=0 CHIRPED=0 READS=0 WRITES=0 CHIRPS_IN=0 FILTERS_OUT=0
// clang-format on

#include <clkit/algo/fft/fft_ends.h>
#include <clkit/algo/fft/fft_local_stages.h>

CLKIT_INLINE uint line_of(Role role) { return get_group_id(0) * LINES + role.line; }

// The upper half of a CHIRPED line is padding, or of a line of reals at least the last quarter.
CLKIT_INLINE bool is_point(Role role, int i, int radix) {
  const int end = !CHIRPED ? LENGTH : READS == REALS ? 3 * LENGTH / 4 : LENGTH / 2;
  return offset_of(i, radix) < end && holds(role, i, radix);
}

CLKIT_INLINE bool is_padding(Pass pass, uint r) { return CHIRPED && r >= pass.length; }

// A CHIRPED pass has a filter for its own lines. Other passes have factors for the whole axis.
CLKIT_INLINE uint factor_index(Track track, uint r) { return CHIRPED ? r : track.position + r * track.step; }

CLKIT_INLINE void read_line(Complex* points, global const Pair* in, Pass pass, global const Pair* filter) {
  const Role role = role_for(STRIDED_IN);
  if (!STRIDED_IN) pass.in_stride = pass.inner = 1;
  const Track track =
      track_of(pass, min(line_of(role), pass.lines - 1), pass.in_stride, READS, pass.in_points);
  // Every load goes out before any is used. In one loop, each would wait in a branch of its own.
#pragma unroll
  for (int i = 0; i < HELD(FIRST_RADIX); ++i) {
    const uint r = role.item + offset_of(i, FIRST_RADIX);
    const bool exists = line_of(role) < pass.lines && is_point(role, i, FIRST_RADIX) && !is_padding(pass, r);
    points[i] = exists ? fetch(in, pass, track, r) : complex_of(0, 0);
  }
#pragma unroll
  for (int i = 0; i < HELD(FIRST_RADIX); ++i) {
    const uint r = role.item + offset_of(i, FIRST_RADIX);
    if (!is_point(role, i, FIRST_RADIX)) continue;
    points[i] = scale_parts(points[i], input_factors(pass));
    if (CHIRPS_IN) points[i] = times(points[i], conjugate(from_pair(filter[factor_index(track, r)])));
  }
}

CLKIT_INLINE void write_line(Complex* points, global Pair* out, Pass pass, global const Pair* factors,
                             local Pair* exchange) {
  const Role role = role_for(STRIDED_OUT);
  if (!STRIDED_OUT) pass.out_stride = pass.inner = 1;
  const Track track = track_of(pass, line_of(role), pass.out_stride, WRITES, pass.out_points);
  exchange += role.line * PITCH;
  if (WRITES == TANGLED) barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < HELD(LAST_RADIX); ++i) {
    const uint r = role.item + offset_of(i, LAST_RADIX);
    if (!is_point(role, i, LAST_RADIX)) continue;
    if (FILTERS_OUT) points[i] = conjugate(times(points[i], from_pair(factors[factor_index(track, r)])));
    if (WRITES == TANGLED) exchange[r] = to_pair(points[i]);
  }
  if (WRITES == TANGLED) barrier(CLK_LOCAL_MEM_FENCE);
  if (line_of(role) >= pass.lines) return;
#pragma unroll
  for (int i = 0; i < HELD(LAST_RADIX); ++i) {
    const uint r = role.item + offset_of(i, LAST_RADIX);
    if (!is_point(role, i, LAST_RADIX) || is_padding(pass, r)) continue;
    const Pair partner = WRITES == TANGLED ? exchange[r == 0 ? 0 : pass.length - r] : (Pair)0;
    deliver(points[i], from_pair(partner), out, pass, track, r);
  }
}

// A group this large has a compute unit to itself, so nothing loads while it computes. It asks the L2
// cache for what the group AHEAD places later will read, and shares each cache line with its neighbours.
CLKIT_INLINE void prefetch_lines(global const Pair* in, Pass pass) {
#if CLKIT_NVIDIA_SM && AHEAD && STRIDED_IN && !READS && LINES * LENGTH > 8192
  const uint in_cache_line = 128 / sizeof(Pair), later = (get_group_id(0) + AHEAD) * LINES;
  if (later >= pass.lines) return;
  const uint place = later % in_cache_line, end = min(place + LINES, in_cache_line) * LENGTH / in_cache_line;
  in += pass.in_offset + line_start(later - place, LENGTH, pass.in_stride);
  for (uint r = place * LENGTH / in_cache_line + get_local_id(0); r < end; r += ITEMS * LINES) {
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(in + (ulong)r * pass.in_stride));
  }
#else
  (void)in, (void)pass;
#endif
}

// A work-item has the same points in the first and last stages if their radices are equal. In a power of two
// it has them anyway, in another order.
CLKIT_INLINE int slot_of(int i, int radix) {
  return FIRST_RADIX == LAST_RADIX ? i : offset_of(i, radix) / ITEMS;
}

// The middle of Bluestein's algorithm: see chirp.cpp.
CLKIT_INLINE void convolve(Complex* points, Role role, local Pair* exchange, global const Pair* twiddles,
                           global const Pair* spectrum) {
  transform(points, exchange, twiddles);

  Complex in_order[POINTS];
#pragma unroll
  for (int i = 0; i < HELD(LAST_RADIX); ++i) {
    const Pair factor =
        holds(role, i, LAST_RADIX) ? (spectrum + role.item)[offset_of(i, LAST_RADIX)] : (Pair)0;
    in_order[slot_of(i, LAST_RADIX)] = conjugate(times(points[i], from_pair(factor)));
  }
#pragma unroll
  for (int i = 0; i < HELD(FIRST_RADIX); ++i) points[i] = in_order[slot_of(i, FIRST_RADIX)];
  barrier(CLK_LOCAL_MEM_FENCE);
  transform(points, exchange, twiddles);
}

// If CHIRPED, lines of pass.length points are padded to LENGTH, and `factors` is the filter's spectrum.
kernel CLKIT_GROUP(ITEMS* LINES, 1) void fft_pass(global const Pair* in, global Pair* out, Pass pass,
                                                  global const Pair* restrict twiddles,
                                                  global const Pair* restrict filter,
                                                  global const Pair* restrict factors) {
  local Pair exchange[LINES * PITCH];
  Complex points[POINTS];
  const Role role = role_for(STRIDED_IN);
  read_line(points, in, pass, filter);
  if (CHIRPED) {
    convolve(points, role, exchange, twiddles, factors);
  } else {
    prefetch_lines(in, pass);
#pragma unroll
    for (int i = 0; i < HELD(FIRST_RADIX); ++i) {
      const int r = role.item + offset_of(i, FIRST_RADIX);
      if (TWISTED) points[i] = twist(pass, points[i], r, place_in_span(pass, line_of(role)));
    }
    transform(points, exchange, twiddles);
  }
  write_line(points, out, pass, CHIRPED ? filter : factors, exchange);
}
