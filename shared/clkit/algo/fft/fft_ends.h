// What a pass does to a point as it reads or writes it, in the first and the last pass of a transform. FftEnd
// in axis.hpp describes the forms, and fft_real.cl has the formulas.
#pragma once

#include <clkit/algo/fft/fft_pass.h>

// Where a line's first point lies: in memory, and along the axis. Its others follow by `stride` and `step`.
typedef struct {
  ulong start, stride;
  uint position, step;
} Track;

CLKIT_INLINE Track track_of(Pass pass, uint line, uint stride, int form, uint stored_points) {
  const ulong array = array_size(pass, form, stride, stored_points);
  return (Track){line / stride * array + line % stride, stride, line % stride / pass.inner,
                 stride / pass.inner};
}

// Point r of a line, or 0 if it is padding. The last two forms have no later axes.
CLKIT_INLINE Complex fetch(int form, global const Pair* in, Pass pass, Track track, uint r) {
  const uint j = track.position + r * track.step, last = pass.in_points - 1;
  const ulong at = pass.in_offset + track.start + r * track.stride;
  if (form == PLAIN) return from_pair(in[at]);
  if (form == SHORT) return from_pair(j <= last ? in[at] : (Pair)0);
  if (form == REALS) return complex_of(j <= last ? ((global const T*)in)[at] : 0, 0);

  in += pass.in_offset + track.start - track.position;
  if (form == HALF_SPECTRUM) {
    const Pair value = j <= 2 * last ? in[min(j, 2 * last + 1 - j)] : (Pair)0;
    return complex_of(value.x, j == 0 ? 0 : j <= last ? value.y : -value.y);
  }
  if (j >= last) return complex_of(0, 0);
  Complex own = from_pair(in[j]), partner = conjugate(from_pair(in[last - j]));
  if (j == 0) own.im = partner.im = 0;
  const Complex odd = times(minus(own, partner), conjugate(root_of_unity(j, 2 * last)));
  return halved(minus(plus(own, partner), times_minus_i(odd)));
}

// `partner` is the point whose position is minus this one's. Only a TANGLED end needs it.
CLKIT_INLINE void deliver(int form, Complex point, Complex partner, global Pair* out, Pass pass, Track track,
                          uint r) {
  const uint k = track.position + r * track.step, last = pass.out_points - 1;
  const ulong at = pass.out_offset + track.start + r * track.stride;
  if (form == TANGLED) {
    const Complex even = plus(point, conjugate(partner));
    const Complex odd = times(times_minus_i(minus(point, conjugate(partner))), root_of_unity(k, 2 * last));
    if (k < last) out[at] = to_pair(halved(plus(even, odd)));
    if (k == 0) out[at + last] = to_pair(halved(minus(even, odd)));
  } else if (form == REALS) {
    if (k <= last) ((global T*)out)[at] = point.re * output_factors(pass).x;
  } else if (form == PLAIN || k <= last) {
    out[at] = to_pair(point) * output_factors(pass);
  }
}
