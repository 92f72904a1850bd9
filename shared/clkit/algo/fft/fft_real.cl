// With m = n / 2, let Z be the transform of the m complex numbers that pairs of reals make. Those of the even
// and the odd reals are E[k] = (Z[k] + conj(Z[m - k])) / 2 and O[k] = (Z[k] - conj(Z[m - k])) / 2i, and then
//
//     X[k] = E[k] + w O[k],    X[m - k] = conj(E[k] - w O[k]),    where w = exp(-2 pi i k / n).
//
// A work-item does both of those, for WIDTH values of k in LINES lines, which share the w. As in NumPy, the
// inverse ignores the imaginary parts that must be 0.
// Interface: 1
// Example defines: T=float GROUP=256 WIDTH=1 LINES=16
// Example defines: T=double GROUP=16 WIDTH=8 LINES=1

#include <clkit/algo/fft/fft_complex.h>

typedef struct {
  ulong line, first, last;  // the lanes past the last k repeat it
  uint lines;
} Job;

CLKIT_INLINE Job own_job(ulong last, ulong lines) {
  const size_t jobs_in_line = last / WIDTH + 1, block = get_global_id(0) / jobs_in_line;
  const uint own_lines = min(sub_sat(lines, (ulong)block * LINES), (ulong)LINES);
  return (Job){block * LINES, (get_global_id(0) - block * jobs_in_line) * WIDTH, last, own_lines};
}

#define FOR_LINES(job, z_length, x_length)                                      \
  z += z_offset + job.line * (z_length), x += x_offset + job.line * (x_length); \
  for (uint line = 0; line < LINES && line < job.lines; ++line, z += (z_length), x += (x_length))

#define FOR_EACH_K(job) \
  for (ulong lane = 0, k = job.first; lane < WIDTH; ++lane, k = min(job.first + lane, job.last))

CLKIT_INLINE Complex reversed(Complex z) {
  const Lanes lanes = lanes_of(z);
  Lanes backwards;
  CLKIT_FOR_LANES(i) set_lane(&backwards, i, lane_of(&lanes, WIDTH - 1 - i));
  return all_of(backwards);
}

/// Point m is in the spectrum alone. The pairs' transform has point 0 in its place.
CLKIT_INLINE void untangle_job(global const Pair* from, global Pair* to, Job job, ulong m, Complex w,
                               bool inverse) {
  const Pair signs = part_factors(1, inverse);
#if WIDTH > 1
  if (job.first > 0 && job.first + WIDTH <= job.last) {
    const ulong opposite = m - job.first - (WIDTH - 1);
    Complex low = scale_parts(load_points(from + job.first), signs);
    Complex high = scale_parts(reversed(load_points(from + opposite)), signs);
    untangle_pair(&low, &high, w);
    store_points(scale_parts(low, signs), to + job.first, false);
    store_points(scale_parts(reversed(high), signs), to + opposite, false);
    return;
  }
#endif
  Lanes lows, highs;
  FOR_EACH_K(job) {
    set_lane(&lows, lane, from[k] * signs);
    set_lane(&highs, lane, from[k == 0 && !inverse ? 0 : m - k] * signs);
  }
  if (inverse && job.first == 0) lows.im.lane[0] = highs.im.lane[0] = 0;
  Complex low = all_of(lows), high = all_of(highs);
  untangle_pair(&low, &high, w);
  lows = lanes_of(low), highs = lanes_of(high);
  FOR_EACH_K(job) {
    if (job.first + lane > job.last) continue;
    to[k] = lane_of(&lows, lane) * signs;
    if (k > 0 || !inverse) to[m - k] = lane_of(&highs, lane) * signs;
  }
}

kernel CLKIT_GROUP(GROUP, 1) void untangle(global const Pair* z, ulong z_offset, global Pair* x,
                                           ulong x_offset, ulong n, ulong lines) {
  const Job job = own_job(n / 4, lines);
  const Complex w = roots_from(job.first, n);
  FOR_LINES(job, n / 2, n / 2 + 1) untangle_job(z, x, job, n / 2, w, false);
}

kernel CLKIT_GROUP(GROUP, 1) void tangle(global const Pair* x, ulong x_offset, global Pair* z, ulong z_offset,
                                         ulong n, ulong lines) {
  const Job job = own_job(n / 4, lines);
  const Complex w = roots_from(job.first, n);
  FOR_LINES(job, n / 2, n / 2 + 1) untangle_job(x, z, job, n / 2, w, true);
}

/// For an odd n: the whole spectrum, from its first half.
kernel CLKIT_GROUP(GROUP, 1) void mirror(global const Pair* x, ulong x_offset, global Pair* z, ulong z_offset,
                                         ulong n, ulong lines) {
  const Job job = own_job(n / 2, lines);
  FOR_LINES(job, n, n / 2 + 1) {
    FOR_EACH_K(job) {
      z[k] = (Pair)(x[k].x, k == 0 ? 0 : x[k].y);
      if (k > 0) z[n - k] = (Pair)(x[k].x, -x[k].y);
    }
  }
}
