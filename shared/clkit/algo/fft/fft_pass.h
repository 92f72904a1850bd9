// One pass of Stockham's algorithm, which needs no reordering before or after.
//
// The passes before this one have made transforms of `span` points. This one joins them, `length` at
// a time. It sees the data as lines of `length` points: it twists point r of a line by
// exp(-2 pi i r k / (span * length)), where k is the line's place in the span, and transforms the line.
// Lines with consecutive numbers lie side by side in memory, unless the stride is 1.
#pragma once

#include <clkit/algo/fft/fft_butterfly.h>

typedef struct {
  ulong in_offset, out_offset;
  ulong length, lines;
  ulong in_stride, out_stride;  // from one point of a line to the next
  ulong inner;                  // the elements of the array's later axes
  ulong span;
  ulong radices;  // of the stages, RADIX_BITS each from the low end, where they are not compiled in
  ulong inverse;
  ulong divisor;  // of the results
} Pass;

#define RADIX_BITS 6

CLKIT_INLINE ulong line_start(ulong line, ulong length, ulong stride) {
  return line + line / stride * stride * (length - 1);
}

CLKIT_INLINE T place_in_span(Pass pass, ulong line) { return line % pass.out_stride / pass.inner; }

CLKIT_INLINE Complex twist(Pass pass, Complex point, int r, Lanes place) {
  return times(point, root_of_unity((T)r * place, pass.span * pass.length));
}

CLKIT_INLINE Pair input_factors(Pass pass) { return part_factors(1, pass.inverse); }

CLKIT_INLINE Pair output_factors(Pass pass) { return part_factors(1 / (T)pass.divisor, pass.inverse); }
