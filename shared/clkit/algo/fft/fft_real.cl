// With m = n / 2, let Z be the transform of the m complex numbers that pairs of reals make. Those of the even
// and the odd reals are E[k] = (Z[k] + conj(Z[m - k])) / 2 and O[k] = (Z[k] - conj(Z[m - k])) / 2i, and then
//
//     X[k] = E[k] + w O[k],    X[m - k] = conj(E[k] - w O[k]),    where w = exp(-2 pi i k / n).
//
// A work-item does both of those. As in NumPy, the inverse ignores the imaginary parts that must be 0.
// Interface: 1
// Example defines: T=float GROUP=256

#include <clkit/algo/fft/fft_complex.h>

/// The line and the k of this work-item.
CLKIT_INLINE ulong2 own_job(ulong jobs_in_line) {
  const size_t line = get_global_id(0) / (size_t)jobs_in_line;
  return (ulong2)(line, get_global_id(0) - line * jobs_in_line);
}

CLKIT_INLINE Pair halved(Complex z) { return to_pair(z) / 2; }

kernel CLKIT_GROUP(GROUP, 1) void untangle(global const Pair* z, ulong z_offset, global Pair* x,
                                           ulong x_offset, ulong n, ulong jobs) {
  if (get_global_id(0) >= jobs) return;
  const ulong2 job = own_job(n / 4 + 1);
  const ulong m = n / 2, k = job.y;
  z += z_offset + job.x * m;
  x += x_offset + job.x * (m + 1);
  const Complex own = from_pair(z[k]), partner = conjugate(from_pair(z[k == 0 ? 0 : m - k]));
  const Complex even = plus(own, partner),
                odd = times(times_minus_i(minus(own, partner)), root_of_unity(k, n));
  x[k] = halved(plus(even, odd));
  x[m - k] = halved(conjugate(minus(even, odd)));
}

kernel CLKIT_GROUP(GROUP, 1) void tangle(global const Pair* x, ulong x_offset, global Pair* z, ulong z_offset,
                                         ulong n, ulong jobs) {
  if (get_global_id(0) >= jobs) return;
  const ulong2 job = own_job(n / 4 + 1);
  const ulong m = n / 2, k = job.y;
  x += x_offset + job.x * (m + 1);
  z += z_offset + job.x * m;
  Complex own = from_pair(x[k]), partner = conjugate(from_pair(x[m - k]));
  if (k == 0) own.im = partner.im = 0;
  const Complex even = plus(own, partner), odd = times(minus(own, partner), conjugate(root_of_unity(k, n)));
  z[k] = halved(minus(even, times_minus_i(odd)));
  if (k > 0) z[m - k] = halved(conjugate(plus(even, times_minus_i(odd))));
}

/// For an odd n: the whole spectrum, from its first half.
kernel CLKIT_GROUP(GROUP, 1) void mirror(global const Pair* x, ulong x_offset, global Pair* z, ulong z_offset,
                                         ulong n, ulong jobs) {
  if (get_global_id(0) >= jobs) return;
  const ulong2 job = own_job(n / 2 + 1);
  const Pair own = x[x_offset + get_global_id(0)];
  z += z_offset + job.x * n;
  z[job.y] = (Pair)(own.x, job.y == 0 ? 0 : own.y);
  if (job.y > 0) z[n - job.y] = (Pair)(own.x, -own.y);
}
