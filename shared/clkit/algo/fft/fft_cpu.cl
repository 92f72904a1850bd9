// A pass for CPUs. A work-item transforms WIDTH lines at once, one in each lane of its vectors, so the
// butterflies need no shuffles. The lines are transformed in place, which keeps them in the core's
// own cache, and leaves their points in digit-reversed order. One program serves every length.
//
// A line may hold several axes of an array, and a stack of short arrays. Only the host's tables show it: of
// the twiddles, and of the `slots` in which the stages leave the results.
// Interface: 5
// Example defines: T=float WIDTH=16 RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048
// Example defines: T=double WIDTH=4 RADIX=4 LONGEST=256 LONGEST_STRIDED=256

#include <clkit/algo/fft/fft_bundle.h>

#define NEAR_ROOTS 16
#define CAPACITY (LONGEST > LONGEST_STRIDED ? LONGEST : LONGEST_STRIDED)

CLKIT_INLINE int first_radix(ulong radices) { return radices % (1 << RADIX_BITS); }

// A root costs as much as a dozen products, so each is made of a near one and a far one.
CLKIT_INLINE void twist_bundle(local Complex* points, Pass pass, uint first) {
  CLKIT_LANES_OF(T) places;
  for (int i = 0; i < WIDTH; ++i) places.lane[i] = place_in_span(pass, first + i);
  const T steps = (T)pass.span * pass.length;
  Complex near[NEAR_ROOTS];
  for (int r = 0; r < min(NEAR_ROOTS, (int)pass.length); ++r)
    near[r] = root_of_unity((T)r * places.all, steps);
  for (int start = 0; start < (int)pass.length; start += NEAR_ROOTS) {
    const Complex far = root_of_unity((T)start * places.all, steps);
    for (int r = start; r < min(start + NEAR_ROOTS, (int)pass.length); ++r)
      put(points + r, times(get(points + r), times(far, near[r - start])));
  }
}

// Without twiddles, they are all 1.
CLKIT_INLINE void run_butterfly(local Complex* points, int radix, int span, bool has_twiddles,
                                global const Pair* twiddles) {
  Complex held[LARGEST_RADIX];
  CLKIT_UNROLL
  for (int r = 0; r < radix; ++r) held[r] = get(points + r * span);
  butterfly(held, radix);
  CLKIT_UNROLL
  for (int r = 0; r < radix; ++r) {
    if (r > 0 && has_twiddles) held[r] = times(held[r], from_pair(twiddles[r * span - 1]));
    put(points + r * span, held[r]);
  }
}

// Splits each transform into `radix` transforms of `span` points.
CLKIT_INLINE void run_stage(local Complex* points, int length, int radix, int span,
                            global const Pair* twiddles) {
  for (int start = 0; start < length; start += span * radix) {
    run_butterfly(points + start, radix, span, false, twiddles);
    for (int k = 1; k < span; ++k) run_butterfly(points + start + k, radix, span, true, twiddles + k);
  }
}

// The same for any odd prime: odd_prime_butterfly(), with loops.
CLKIT_INLINE void run_prime_stage(local Complex* points, int length, int p, int span,
                                  global const Pair* twiddles) {
  union {
    Reals vectors[(1 << RADIX_BITS) / WIDTH];
    T of[1 << RADIX_BITS];
  } cosine, sine;
  for (int i = 0; i * WIDTH < p; ++i) {
    const Complex root = roots_from(i * WIDTH, p);
    cosine.vectors[i] = root.re, sine.vectors[i] = -root.im;
  }
  for (int start = 0; start < length; start += span * p) {
    for (int k = 0; k < span; ++k) {
      local Complex* line = points + start + k;
      const Complex first = get(line);
      Complex sums[1 << (RADIX_BITS - 1)], differences[1 << (RADIX_BITS - 1)], total = first;
      for (int j = 1; j <= p / 2; ++j) {
        const Complex a = get(line + j * span), b = get(line + (p - j) * span);
        sums[j] = plus(a, b), differences[j] = minus(a, b), total = plus(total, sums[j]);
      }
      put(line, total);
      for (int r = 1; r <= p / 2; ++r) {
        Complex even = first, odd = complex_of(0, 0);
        for (int j = 1, step = r; j <= p / 2; ++j, step += step + r < p ? r : r - p) {
          even = complex_of(even.re + cosine.of[step] * sums[j].re, even.im + cosine.of[step] * sums[j].im);
          odd = complex_of(odd.re + sine.of[step] * differences[j].re,
                           odd.im + sine.of[step] * differences[j].im);
        }
        put(line + r * span, times(plus(even, times_minus_i(odd)), from_pair(twiddles[r * span + k - 1])));
        put(line + (p - r) * span,
            times(minus(even, times_minus_i(odd)), from_pair(twiddles[(p - r) * span + k - 1])));
      }
    }
  }
}

CLKIT_INLINE void run_stages(local Complex* points, int length, int span, ulong radices,
                             global const Pair* twiddles) {
  for (int shift = (63 - clz(radices)) / RADIX_BITS * RADIX_BITS; shift >= 0; shift -= RADIX_BITS) {
    const int radix = first_radix(radices >> shift);
    span /= radix;
    switch (radix) {
      case 2: run_stage(points, length, 2, span, twiddles); break;
      case 3: run_stage(points, length, 3, span, twiddles); break;
      case 4: run_stage(points, length, 4, span, twiddles); break;
      case 5: run_stage(points, length, 5, span, twiddles); break;
      case 7: run_stage(points, length, 7, span, twiddles); break;
      case 8: run_stage(points, length, 8, span, twiddles); break;
      default: run_prime_stage(points, length, radix, span, twiddles);
    }
  }
}

// The three products of Bluestein's algorithm (see chirp.cpp). The second transform undoes the first by
// working on conjugates.
CLKIT_INLINE void chirp(local Complex* points, int length, global const Pair* filter) {
  for (int r = 0; r < length; ++r) put(points + r, times(get(points + r), conjugate(from_pair(filter[r]))));
}

CLKIT_INLINE void apply_filter(local Complex* points, global const ushort* slots, int padded,
                               global const Pair* spectrum) {
  Reals re[CAPACITY], im[CAPACITY];
  for (int r = 0; r < padded; ++r) re[r] = points[slots[r]].re, im[r] = points[slots[r]].im;
  for (int r = 0; r < padded; ++r)
    put(points + r, conjugate(times(complex_of(re[r], im[r]), from_pair(spectrum[r]))));
}

CLKIT_INLINE void unchirp(local Complex* points, global const ushort* slots, int length,
                          global const Pair* filter) {
  for (int r = 0; r < length; ++r)
    put(points + slots[r], conjugate(times(get(points + slots[r]), from_pair(filter[r]))));
}

// Between a line of m pairs of reals and the m + 1 points of its spectrum.
CLKIT_INLINE void untangle_bundle(local Complex* points, global const ushort* slots, bool are_results, int m,
                                  const Lanes* roots) {
  if (are_results) put(points + slots[m], get(points + slots[0]));
  if (!are_results) points[0].im = points[m].im = 0;
  for (int k = 0; k <= m / 2; ++k) {
    local Complex *low = points + (are_results ? slots[k] : k),
                  *high = points + (are_results ? slots[m - k] : m - k);
    Complex own = get(low), partner = get(high);
    untangle_pair(&own, &partner, from_pair(lane_of(roots + k / WIDTH, k % WIDTH)));
    put(low, own), put(high, partner);
  }
}

// Each of a stack of half spectra has one point more than its transform, so the later ones move down.
CLKIT_INLINE void tangle_stack(local Complex* points, int stacked, int m, const Lanes* roots) {
  for (int array = 0; array < stacked; ++array) {
    local Complex* own = points + array * (m + 1);
    untangle_bundle(own, 0, false, m, roots);
    for (int k = 0; array > 0 && k < m; ++k) put(own - array + k, get(own + k));
  }
}

// Makes whole spectra of an odd length from a stack of their first halves, which move up.
CLKIT_INLINE void mirror_stack(local Complex* points, int stacked, int length) {
  for (int array = stacked - 1; array >= 0; --array) {
    local Complex *first_half = points + array * (length / 2 + 1), *whole = points + array * length;
    for (int k = length / 2; k > 0; --k) {
      const Complex point = get(first_half + k);
      put(whole + k, point), put(whole + length - k, conjugate(point));
    }
    put(whole, complex_of(first_half->re, 0));
  }
}

CLKIT_INLINE bool should_stream(global const Pair* in, global Pair* out, Pass pass) {
  const bool whole_lines = sizeof(Reals) * (pass.out_stride > 1 ? 2 : 1) >= CLKIT_CACHE_LINE;
  const bool is_in_place = in + pass.in_offset == out + pass.out_offset;  // and so its lines are in the cache
  return whole_lines && !is_in_place &&
         clkit_should_stream(out + pass.out_offset, (ulong)pass.lines * pass.length * sizeof(Pair),
                             (pass.out_stride > 1 ? pass.out_stride : pass.length) * sizeof(Pair));
}

// With `padded`, each line is convolved at that length: `filter` is then the filter, and `factors` its
// spectrum. Otherwise they serve the two ends of a longer convolution. Only a whole transform may have ends
// other than PLAIN and SHORT.
kernel void fft_pass(global const Pair* in, global Pair* out, Pass pass, global const Pair* twiddles,
                     global const ushort* slots, int stacked, global const Pair* filter,
                     global const Pair* factors, int padded, int reads, int writes, int chirps_in,
                     int filters_out) {
  local Complex points[CAPACITY + 1];
  const int length = pass.length, room = padded ? padded : length, each = length / stacked;
  Lanes roots[CAPACITY / 2 / WIDTH + 1];
  for (int k = 0; max(reads, writes) == TANGLED && k <= each / 2; k += WIDTH)
    roots[k / WIDTH] = lanes_of(roots_from(k, 2 * each));

  const Arrays inputs =
      arrays_of(pass.in_offset, array_size(pass, reads, pass.in_stride, pass.in_points), pass.in_stride);
  const Arrays outputs =
      arrays_of(pass.out_offset, array_size(pass, writes, pass.out_stride, pass.out_points), pass.out_stride);
  const bool stream = writes == PLAIN && should_stream(in, out, pass);
  const ulong bundles = (pass.lines + WIDTH - 1) / WIDTH, item = get_global_id(0), items = get_global_size(0);
  for (ulong i = bundles * item / items; i < bundles * (item + 1) / items; ++i) {
    const Bundle from = bundle_at(inputs, i * WIDTH, pass.lines),
                 to = bundle_at(outputs, i * WIDTH, pass.lines);
    if (reads == REALS) load_reals(points, (global const T*)in, length, &from);
    if (reads != REALS) load_bundle(points, in, inputs, &from, input_factors(pass));
    if (reads == TANGLED) tangle_stack(points, stacked, each, roots);
    if (chirps_in) apply_factors(points, slots, false, filter, inputs, &from, pass.inner);
    for (int r = min(inputs.rows, length); r < room; ++r) put(points + r, complex_of(0, 0));
    if (reads == HALF_SPECTRUM) mirror_stack(points, stacked, each);

    if (pass.span > 1) twist_bundle(points, pass, i * WIDTH);
    if (padded) chirp(points, length, filter);
    for (int transforms = padded ? 2 : 1; transforms > 0; --transforms) {
      run_stages(points, room, padded ? padded : each, pass.radices, twiddles);
      if (transforms == 2) apply_filter(points, slots, padded, factors);
    }
    if (padded) unchirp(points, slots, length, filter);

    if (filters_out) apply_factors(points, slots, true, factors, outputs, &to, pass.inner);
    for (int array = 0; writes == TANGLED && array < stacked; ++array)
      untangle_bundle(points, slots + array * (each + 1), true, each, roots);
    if (writes == REALS) store_reals(points, slots, (global T*)out, length, &to, output_factors(pass).x);
    if (writes != REALS) store_bundle(points, slots, out, outputs, &to, output_factors(pass), stream);
  }
  if (stream) clkit_finish_streaming();
}
