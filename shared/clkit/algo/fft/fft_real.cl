// With m = n / 2, let Z be the transform of the m complex numbers that pairs of reals make. Those of the even
// and the odd reals are E[k] = (Z[k] + conj(Z[m - k])) / 2 and O[k] = (Z[k] - conj(Z[m - k])) / 2i, and then
//
//     X[k] = E[k] + w O[k],    X[m - k] = conj(E[k] - w O[k]),    where w = exp(-2 pi i k / n).
//
// A work-item does both of those, for WIDTH values of k in LINES lines, which share the w. As in NumPy, the
// inverse ignores the imaginary parts that must be 0.
// Interface: 2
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

typedef struct {
  CLKIT_LANES_OF(T) re, im;
} Lanes;

CLKIT_INLINE void set(Lanes* lanes, uint lane, Pair value) {
  lanes->re.lane[lane] = value.x, lanes->im.lane[lane] = value.y;
}
CLKIT_INLINE Complex all_of(Lanes lanes) { return complex_of(lanes.re.all, lanes.im.all); }

CLKIT_INLINE Pair halved(Complex z, uint lane) {
  const Lanes lanes = {{z.re / 2}, {z.im / 2}};
  return (Pair)(lanes.re.lane[lane], lanes.im.lane[lane]);
}

CLKIT_INLINE Complex roots(Job job, ulong n) {
  return root_of_unity((T)job.first + CLKIT_JOIN(convert_, CLKIT_WIDEN(T))(clkit_lane_numbers()), n);
}

kernel CLKIT_GROUP(GROUP, 1) void untangle(global const Pair* z, ulong z_offset, global Pair* x,
                                           ulong x_offset, ulong n, ulong lines) {
  const Job job = own_job(n / 4, lines);
  const ulong m = n / 2;
  const Complex w = roots(job, n);
  FOR_LINES(job, m, m + 1) {
    Lanes low, high;
    FOR_EACH_K(job) set(&low, lane, z[k]), set(&high, lane, z[k == 0 ? 0 : m - k]);
    const Complex own = all_of(low), partner = conjugate(all_of(high));
    const Complex even = plus(own, partner), odd = times(times_minus_i(minus(own, partner)), w);
    FOR_EACH_K(job) {
      if (job.first + lane > job.last) continue;
      x[k] = halved(plus(even, odd), lane);
      x[m - k] = halved(conjugate(minus(even, odd)), lane);
    }
  }
}

kernel CLKIT_GROUP(GROUP, 1) void tangle(global const Pair* x, ulong x_offset, global Pair* z, ulong z_offset,
                                         ulong n, ulong lines) {
  const Job job = own_job(n / 4, lines);
  const ulong m = n / 2;
  const Complex w = roots(job, n);
  FOR_LINES(job, m, m + 1) {
    Lanes low, high;
    FOR_EACH_K(job) set(&low, lane, x[k]), set(&high, lane, x[m - k]);
    if (job.first == 0) low.im.lane[0] = high.im.lane[0] = 0;
    const Complex own = all_of(low), partner = conjugate(all_of(high));
    const Complex even = plus(own, partner), odd = times(minus(own, partner), conjugate(w));
    FOR_EACH_K(job) {
      if (job.first + lane > job.last) continue;
      z[k] = halved(minus(even, times_minus_i(odd)), lane);
      if (k > 0) z[m - k] = halved(conjugate(plus(even, times_minus_i(odd))), lane);
    }
  }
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
