// A pass whose lines are one butterfly long, with a work-item for each. It needs no local memory.
// Interface: 2
// Example defines: T=float LENGTH=8
// Example defines: T=double LENGTH=7

#include <clkit/algo/fft/fft_pass.h>

kernel void fft_pass(global const Pair* in, global Pair* out, Pass pass) {
  const uint line = get_global_id(0);
  if (line >= pass.lines) return;
  in += pass.in_offset + line_start(line, LENGTH, pass.in_stride);
  out += pass.out_offset + line_start(line, LENGTH, pass.out_stride);

  const T place = place_in_span(pass, line);
  Complex points[LENGTH];
#pragma unroll
  for (int r = 0; r < LENGTH; ++r) {
    points[r] = scale_parts(from_pair(in[(ulong)r * pass.in_stride]), input_factors(pass));
    if (r > 0 && pass.span > 1) points[r] = twist(pass, points[r], r, place);
  }
  butterfly(points, LENGTH);
#pragma unroll
  for (int r = 0; r < LENGTH; ++r)
    out[(ulong)r * pass.out_stride] = to_pair(scale_parts(points[r], output_factors(pass)));
}
