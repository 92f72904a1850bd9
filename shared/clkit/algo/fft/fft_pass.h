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
  ulong radices;  // of the stages, RADIX_BITS each from the low end, where they are not compiled in
  ulong divisor;  // of the results
  uint length, lines;
  uint in_stride, out_stride;  // from one point of a line to the next
  uint inner;                  // the elements of the array's later axes
  uint span, inverse;
  uint in_points, out_points;  // that an array has in memory along the axis, unless its end is PLAIN
} Pass;

#define RADIX_BITS 6

enum { PLAIN, SHORT, REALS, HALF_SPECTRUM, TANGLED };  // FftEnd::Form in axis.hpp

CLKIT_INLINE ulong line_start(uint line, uint length, uint stride) {
  return line + (ulong)(line / stride * stride) * (length - 1);
}

// The elements from the first of `stride` lines side by side to the first of the next.
CLKIT_INLINE ulong array_size(Pass pass, int form, uint stride, uint stored_points) {
  return form == PLAIN ? (ulong)stride * pass.length : (ulong)stored_points * pass.inner;
}

CLKIT_INLINE T place_in_span(Pass pass, uint line) { return line % pass.out_stride / pass.inner; }

CLKIT_INLINE Complex twist(Pass pass, Complex point, int r, Reals place) {
  return times(point, root_of_unity((T)r * place, (T)pass.span * pass.length));
}

CLKIT_INLINE Pair input_factors(Pass pass) { return part_factors(1, pass.inverse); }

CLKIT_INLINE Pair output_factors(Pass pass) { return part_factors(1 / (T)pass.divisor, pass.inverse); }
