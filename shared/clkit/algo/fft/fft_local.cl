// The GPU shape of a pass. A group transforms whole lines on the chip, so that global memory is read once
// and written once.
//
// The host fills a group up to SMALL_GROUP work-items with lines, and never beyond LARGE_GROUP. Where
// points are strided it takes at least STRIDED_LINES lines, which lie side by side.
// Interface: 2
// clang-format off
// Example defines: T=float LENGTH=1024 STAGES=STAGE(16,1)STAGE(8,16)STAGE(8,128) FIRST_RADIX=16 LAST_RADIX=8 POINTS=16 ITEMS=64 LINES=2 STRIDED_IN=0 STRIDED_OUT=0 TWISTED=0 CHIRPED=1
// Example defines: T=double LENGTH=15 STAGES=STAGE(5,1)STAGE(3,5) FIRST_RADIX=5 LAST_RADIX=3 POINTS=6 ITEMS=3 LINES=32 STRIDED_IN=1 STRIDED_OUT=1 TWISTED=1 CHIRPED=0
// Example defines: CLKIT_NVIDIA_SM=90 AHEAD=64 T=float LENGTH=4096 STAGES=STAGE(16,1)STAGE(16,16)STAGE(16,256) FIRST_RADIX=16 LAST_RADIX=16 POINTS=16 ITEMS=256 LINES=4 STRIDED_IN=1 STRIDED_OUT=1 TWISTED=0 CHIRPED=0
// clang-format on

#include <clkit/algo/fft/fft_local_stages.h>
#include <clkit/algo/fft/fft_pass.h>

CLKIT_INLINE uint line_of(Role role) { return get_group_id(0) * LINES + role.line; }

// In memory a line has only `length` points. The others are 0.
CLKIT_INLINE bool is_stored(Role role, int i, int radix, uint length) {
  return CHIRPED ? role.item + offset_of(i, radix) < length : holds(role, i, radix);
}

CLKIT_INLINE void read_line(Complex* points, global const Pair* in, Pass pass, uint length) {
  const Role role = role_for(STRIDED_IN);
  const ulong stride = STRIDED_IN ? pass.in_stride : 1;
  in += pass.in_offset + line_start(line_of(role), length, stride) + role.item * stride;
#pragma unroll
  for (int i = 0; i < HELD(FIRST_RADIX); ++i) {
    const int offset = offset_of(i, FIRST_RADIX);
    const bool exists = line_of(role) < pass.lines && is_stored(role, i, FIRST_RADIX, length);
    points[i] = from_pair((exists ? in[offset * stride] : (Pair)0) * input_factors(pass));
  }
}

CLKIT_INLINE void write_line(const Complex* points, global Pair* out, Pass pass, uint length) {
  const Role role = role_for(STRIDED_OUT);
  if (line_of(role) >= pass.lines) return;
  const ulong stride = STRIDED_OUT ? pass.out_stride : 1;
  out += pass.out_offset + line_start(line_of(role), length, stride) + role.item * stride;
#pragma unroll
  for (int i = 0; i < HELD(LAST_RADIX); ++i) {
    const int offset = offset_of(i, LAST_RADIX);
    if (is_stored(role, i, LAST_RADIX, length))
      out[offset * stride] = to_pair(points[i]) * output_factors(pass);
  }
}

// A group this large has a compute unit to itself, so nothing loads while it computes. It asks the L2
// cache for what the group AHEAD places later will read, and shares each cache line with its neighbours.
CLKIT_INLINE void prefetch_lines(global const Pair* in, Pass pass) {
#if CLKIT_NVIDIA_SM && AHEAD && STRIDED_IN && LINES * LENGTH > 8192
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

// Multiplies by the chirp, which is the filter's conjugate. The upper half of a line is padding.
CLKIT_INLINE void chirp(Complex* points, int radix, global const Pair* filter) {
#pragma unroll
  for (int i = 0; i < POINTS; ++i) {
    const int offset = offset_of(i, radix);
    points[i] =
        offset >= LENGTH / 2 ? complex_of(0, 0) : times(points[i], conjugate(from_pair(filter[offset])));
  }
}

// Bluestein's algorithm (see chirp.cpp), with the filter and its spectrum from this work-item's first point
// on. In a power of two, it has the same points in the first and last stages, in another order.
CLKIT_INLINE void transform_by_chirp(Complex* points, local Pair* exchange, global const Pair* twiddles,
                                     global const Pair* filter, global const Pair* spectrum) {
  chirp(points, FIRST_RADIX, filter);
  transform(points, exchange, twiddles);

  Complex in_order[POINTS];
#pragma unroll
  for (int i = 0; i < POINTS; ++i) {
    const int offset = offset_of(i, LAST_RADIX);
    in_order[offset / ITEMS] = conjugate(times(points[i], from_pair(spectrum[offset])));
  }
#pragma unroll
  for (int i = 0; i < POINTS; ++i) points[i] = in_order[offset_of(i, FIRST_RADIX) / ITEMS];
  barrier(CLK_LOCAL_MEM_FENCE);
  transform(points, exchange, twiddles);

#pragma unroll
  for (int i = 0; i < POINTS; ++i) points[i] = conjugate(points[i]);
  chirp(points, LAST_RADIX, filter);
}

// If CHIRPED, lines of pass.length points are padded to LENGTH. Otherwise there is no filter.
kernel CLKIT_GROUP(ITEMS* LINES, 1) void fft_pass(global const Pair* in, global Pair* out, Pass pass,
                                                  global const Pair* restrict twiddles,
                                                  global const Pair* restrict filter,
                                                  global const Pair* restrict filter_spectrum) {
  local Pair exchange[LINES * PITCH];
  Complex points[POINTS];
  const Role role = role_for(STRIDED_IN);
  const uint length = CHIRPED ? pass.length : LENGTH;
  read_line(points, in, pass, length);
  if (CHIRPED) {
    transform_by_chirp(points, exchange, twiddles, filter + role.item, filter_spectrum + role.item);
  } else {
    prefetch_lines(in, pass);
#pragma unroll
    for (int i = 0; i < HELD(FIRST_RADIX); ++i) {
      const int r = role.item + offset_of(i, FIRST_RADIX);
      if (TWISTED) points[i] = twist(pass, points[i], r, place_in_span(pass, line_of(role)));
    }
    transform(points, exchange, twiddles);
  }
  write_line(points, out, pass, length);
}
