// A pass for GPUs. A group holds LINES lines in its registers, with ITEMS work-items for each line.
// The transform of a line is Stockham's algorithm again: the STAGES of butterflies exchange their points
// through local memory, so that global memory is read once and written once.
//
// The host fills a group up to SMALL_GROUP work-items with lines, and never beyond LARGE_GROUP. Where
// points are strided it takes at least STRIDED_LINES lines, which lie side by side.
// Example defines: T=float LENGTH=1024 STAGES=STAGE(16,1)STAGE(8,16)STAGE(8,128) FIRST_RADIX=16 POINTS=16 ITEMS=64 LINES=2 STRIDED_IN=0 STRIDED_OUT=0 TWISTED=0
// Example defines: T=double LENGTH=15 STAGES=STAGE(5,1)STAGE(3,5) FIRST_RADIX=5 POINTS=6 ITEMS=3 LINES=32 STRIDED_IN=1 STRIDED_OUT=1 TWISTED=1

#include <clkit/algo/fft/fft_pass.h>

// The first stage's work-items write FIRST_RADIX points apart. If that is even, a gap after each
// butterfly puts them in different banks.
#define PADDED(position) ((position) + (FIRST_RADIX % 2 == 0 ? (position) / FIRST_RADIX : 0))
// Lines start spread evenly over the banks, which hold 16 pairs of floats.
#define PITCH \
  ((PADDED(LENGTH) + 15) / 16 * 16 + (!STRIDED_IN && ITEMS < 16 ? ITEMS : LINES < 16 ? 16 / LINES : 1))

// Which line of its group a work-item serves, and as which of that line's items.
typedef struct {
  uint line, item;
} Role;

// Neighbouring work-items take neighbouring addresses.
CLKIT_INLINE Role role_for(bool strided) {
  const uint id = get_local_id(0);
  Role role;
  role.line = strided ? id % LINES : id / ITEMS;
  role.item = strided ? id / LINES : id % ITEMS;
  return role;
}

CLKIT_INLINE ulong line_of(Role role) { return (ulong)get_group_id(0) * LINES + role.line; }

// A stage has LENGTH / radix butterflies, which a line's work-items take in rounds.
#define ROUNDS(radix) ((LENGTH / (radix) + ITEMS - 1) / ITEMS)

CLKIT_INLINE bool is_butterfly(uint number, int radix) {
  return LENGTH / radix % ITEMS == 0 || number < (uint)(LENGTH / radix);
}

CLKIT_INLINE void read_input(Complex* points, int radix, global const Pair* in, Pass pass) {
  const Role role = role_for(STRIDED_IN);
  const ulong line = line_of(role), stride = STRIDED_IN ? pass.in_stride : 1;
  in += pass.in_offset + line_start(line, LENGTH, stride) + role.item * stride;
#pragma unroll
  for (int i = 0; i < ROUNDS(radix) * radix; ++i) {
    const int round = i / radix, step = round * ITEMS + i % radix * (LENGTH / radix);
    const bool exists = line < pass.lines && is_butterfly(role.item + round * ITEMS, radix);
    points[i] = from_pair(exists ? in[step * stride] : (Pair)0);
  }
#pragma unroll
  for (int i = 0; i < ROUNDS(radix) * radix; ++i) {
    const int position = role.item + i / radix * ITEMS + i % radix * (LENGTH / radix);
    points[i] = scale_parts(points[i], input_factors(pass));
    if (TWISTED) points[i] = twist(pass, points[i], position, place_in_span(pass, line));
  }
}

CLKIT_INLINE void write_output(const Complex* points, int radix, Role role, global Pair* out, Pass pass) {
  if (line_of(role) >= pass.lines) return;
  const ulong stride = STRIDED_OUT ? pass.out_stride : 1;
  out += pass.out_offset + line_start(line_of(role), LENGTH, stride) + role.item * stride;
#pragma unroll
  for (int i = 0; i < ROUNDS(radix) * radix; ++i) {
    const int round = i / radix, step = round * ITEMS + i % radix * (LENGTH / radix);
    if (is_butterfly(role.item + round * ITEMS, radix)) {
      out[step * stride] = to_pair(scale_parts(points[i], output_factors(pass)));
    }
  }
}

CLKIT_INLINE void read_exchange(Complex* points, int radix, int span, Role role, local const Pair* exchange,
                                global const Pair* restrict twiddles) {
#pragma unroll
  for (int i = 0; i < ROUNDS(radix) * radix; ++i) {
    const uint number = role.item + i / radix * ITEMS, r = i % radix;
    if (!is_butterfly(number, radix)) continue;
    points[i] = from_pair(exchange[role.line * PITCH + PADDED(number) + PADDED(r * (LENGTH / radix))]);
    if (r > 0) points[i] = times(points[i], from_pair((twiddles + number % span)[r * span - 1]));
  }
}

CLKIT_INLINE void write_exchange(const Complex* points, int radix, int span, Role role,
                                 local Pair* exchange) {
#pragma unroll
  for (int i = 0; i < ROUNDS(radix) * radix; ++i) {
    const uint number = role.item + i / radix * ITEMS, r = i % radix;
    if (!is_butterfly(number, radix)) continue;
    const uint first = number / span * span * radix + number % span;
    exchange[role.line * PITCH + PADDED(first) + PADDED(r * span)] = to_pair(points[i]);
  }
}

// Joins transforms of `span` points, `radix` at a time.
CLKIT_INLINE void run_stage(Complex* points, int radix, int span, global const Pair* in, global Pair* out,
                            Pass pass, global const Pair* restrict twiddles, local Pair* exchange) {
  const bool first = span == 1, last = span * radix == LENGTH;
  const Role role = role_for(first || !last ? STRIDED_IN : STRIDED_OUT);
  if (first) {
    read_input(points, radix, in, pass);
  } else {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // in place, it also parts reads from writes
    read_exchange(points, radix, span, role, exchange, twiddles);
  }
#pragma unroll
  for (int round = 0; round < ROUNDS(radix); ++round) butterfly(points + round * radix, radix);
  if (last) {
    write_output(points, radix, role, out, pass);
  } else {
    if (!first) barrier(CLK_LOCAL_MEM_FENCE);
    write_exchange(points, radix, span, role, exchange);
  }
}

kernel CLKIT_GROUP(ITEMS* LINES, 1) void fft_pass(global const Pair* in, global Pair* out, Pass pass,
                                                  global const Pair* restrict twiddles) {
  local Pair exchange[LINES * PITCH];
  Complex points[POINTS];
#define STAGE(radix, span) run_stage(points, radix, span, in, out, pass, twiddles, exchange);
  STAGES
}
