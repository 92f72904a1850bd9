// A pass for CPUs. A work-item transforms WIDTH lines at once, one in each lane of its vectors, so the
// butterflies need no shuffles. The lines are transformed in place, which keeps them in the core's
// own cache, and leaves their points in digit-reversed order. One program serves every length.
// Interface: 2
// Example defines: T=float WIDTH=16 RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048
// Example defines: T=double WIDTH=4 RADIX=4 LONGEST=256 LONGEST_STRIDED=256

#include <clkit/algo/fft/fft_pass.h>

// A CPU does not foresee long strides by itself.
#define ROWS_AHEAD 16
#define NEAR_ROOTS 16
#define CAPACITY (LONGEST > LONGEST_STRIDED ? LONGEST : LONGEST_STRIDED)

// Member by member, for compilers copy a whole struct in narrower moves.
CLKIT_INLINE Complex get(local const Complex* point) { return complex_of(point->re, point->im); }

CLKIT_INLINE void put(local Complex* point, Complex value) {
  point->re = value.re;
  point->im = value.im;
}

// Up to WIDTH lines with consecutive numbers, in memory.
typedef struct {
  ulong starts[WIDTH];
  ulong stride;
  int count;
} Bundle;

CLKIT_INLINE Bundle bundle_at(Pass pass, uint first, ulong offset, uint stride) {
  Bundle bundle;
  bundle.stride = stride;
  bundle.count = min((uint)WIDTH, pass.lines - first);
  ulong start = offset + line_start(first, pass.length, stride);
  for (uint i = 0, left = stride - first % stride; i < WIDTH; ++i) {
    bundle.starts[i] = start;
    if ((int)i + 1 >= bundle.count) continue;
    start += --left > 0 ? 1 : 1 + (ulong)stride * (pass.length - 1);
    if (left == 0) left = stride;
  }
  return bundle;
}

CLKIT_INLINE bool lies_side_by_side(const Bundle* bundle) {
  return bundle->count == WIDTH && bundle->starts[WIDTH - 1] == bundle->starts[0] + WIDTH - 1;
}

CLKIT_INLINE int first_radix(ulong radices) { return radices % (1 << RADIX_BITS); }

// slots[r] is where the stages leave result r.
CLKIT_INLINE void reverse_digits(local ushort* slots, ulong radices) {
  slots[0] = 0;
  for (int span = 1; radices != 0; span *= first_radix(radices), radices >>= RADIX_BITS) {
    const int radix = first_radix(radices);
    for (int i = span - 1; i >= 0; --i) {
      const int slot = slots[i];
      for (int r = 0; r < radix; ++r) slots[i * radix + r] = slot + r * span;
    }
  }
}

CLKIT_INLINE void load_bundle(local Complex* points, int length, global const Pair* in, const Bundle* bundle,
                              Pair factors) {
  int r = 0;
  if (bundle->stride == 1) {
    for (; r + WIDTH / 2 <= length; r += WIDTH / 2) {
      Reals square[WIDTH];
#pragma unroll
      for (int i = 0; i < WIDTH; ++i) square[i] = clkit_load((global const T*)(in + bundle->starts[i] + r));
      clkit_transpose_lanes(square);
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i) {
        put(points + r + i, scale_parts(complex_of(square[2 * i], square[2 * i + 1]), factors));
      }
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < length; ++r) {
      global const T* parts = (global const T*)(in + bundle->starts[0] + r * bundle->stride);
      clkit_prefetch(parts + 2 * ROWS_AHEAD * bundle->stride);
      clkit_prefetch(parts + 2 * ROWS_AHEAD * bundle->stride + WIDTH);
      const Reals low = clkit_load(parts), high = clkit_load(parts + WIDTH);
      put(points + r,
          scale_parts(complex_of((Reals)(low.even, high.even), (Reals)(low.odd, high.odd)), factors));
    }
  }
  for (; r < length; ++r) {
    CLKIT_LANES_OF(T) re, im;
    for (int i = 0; i < WIDTH; ++i) {
      const Pair point = in[bundle->starts[i] + r * bundle->stride];
      re.lane[i] = point.x;
      im.lane[i] = point.y;
    }
    put(points + r, scale_parts(complex_of(re.all, im.all), factors));
  }
}

CLKIT_INLINE void store_bundle(local const Complex* points, local const ushort* slots, int length,
                               global Pair* out, const Bundle* bundle, Pair factors, bool stream) {
  int r = 0;
  if (bundle->stride == 1) {
    for (; r + WIDTH / 2 <= length; r += WIDTH / 2) {
      Reals square[WIDTH];
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i) {
        square[2 * i] = points[slots[r + i]].re * factors.x;
        square[2 * i + 1] = points[slots[r + i]].im * factors.y;
      }
      clkit_transpose_lanes(square);
#pragma unroll
      for (int i = 0; i < WIDTH; ++i) {
        if (i < bundle->count)
          clkit_store_or_stream(square[i], (global T*)(out + bundle->starts[i] + r), stream);
      }
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < length; ++r) {
      global T* parts = (global T*)(out + bundle->starts[0] + r * bundle->stride);
      const Complex point = scale_parts(get(points + slots[r]), factors);
      Reals low, high;
      low.even = point.re.lo, low.odd = point.im.lo;
      high.even = point.re.hi, high.odd = point.im.hi;
      clkit_store_or_stream(low, parts, stream);
      clkit_store_or_stream(high, parts + WIDTH, stream);
    }
  }
  for (; r < length; ++r) {
    const CLKIT_LANES_OF(T) re = {points[slots[r]].re}, im = {points[slots[r]].im};
    for (int i = 0; i < bundle->count; ++i) {
      out[bundle->starts[i] + r * bundle->stride] = (Pair)(re.lane[i], im.lane[i]) * factors;
    }
  }
}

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

// Splits each transform into `radix` transforms of `span` points.
CLKIT_INLINE void run_stage(local Complex* points, int length, int radix, int span,
                            global const Pair* twiddles) {
  for (int start = 0; start < length; start += span * radix) {
    for (int k = 0; k < span; ++k) {
      Complex held[LARGEST_RADIX];
      CLKIT_UNROLL
      for (int r = 0; r < radix; ++r) held[r] = get(points + start + r * span + k);
      butterfly(held, radix);
      CLKIT_UNROLL
      for (int r = 0; r < radix; ++r) {
        if (r > 0) held[r] = times(held[r], from_pair(twiddles[r * span + k - 1]));
        put(points + start + r * span + k, held[r]);
      }
    }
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
    const Complex root =
        root_of_unity(CLKIT_JOIN(convert_, CLKIT_WIDEN(T))(i * WIDTH + clkit_lane_numbers()), p);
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

CLKIT_INLINE void run_stages(local Complex* points, int length, ulong radices, global const Pair* twiddles) {
  for (int shift = (63 - clz(radices)) / RADIX_BITS * RADIX_BITS, span = length; shift >= 0;
       shift -= RADIX_BITS) {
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
CLKIT_INLINE void chirp_and_pad(local Complex* points, int length, int padded, global const Pair* filter) {
  for (int r = 0; r < length; ++r) put(points + r, times(get(points + r), conjugate(from_pair(filter[r]))));
  for (int r = length; r < padded; ++r) put(points + r, complex_of(0, 0));
}

CLKIT_INLINE void apply_filter(local Complex* points, local const ushort* slots, int padded,
                               global const Pair* spectrum) {
  Reals re[CAPACITY], im[CAPACITY];
  for (int r = 0; r < padded; ++r) re[r] = points[slots[r]].re, im[r] = points[slots[r]].im;
  for (int r = 0; r < padded; ++r)
    put(points + r, conjugate(times(complex_of(re[r], im[r]), from_pair(spectrum[r]))));
}

CLKIT_INLINE void unchirp(local Complex* points, local const ushort* slots, int length,
                          global const Pair* filter) {
  for (int r = 0; r < length; ++r)
    put(points + slots[r], conjugate(times(get(points + slots[r]), from_pair(filter[r]))));
}

// With a filter, lines are `padded` to its length. Without one, that is 0.
kernel void fft_pass(global const Pair* in, global Pair* out, Pass pass, global const Pair* twiddles,
                     global const Pair* filter, global const Pair* filter_spectrum, int padded) {
  local Complex points[CAPACITY];
  local ushort slots[CAPACITY];
  reverse_digits(slots, pass.radices);
  const bool whole_lines = sizeof(Reals) * (pass.out_stride > 1 ? 2 : 1) >= CLKIT_CACHE_LINE;
  const bool is_in_place = in + pass.in_offset == out + pass.out_offset;  // and so its lines are in the cache
  const bool stream =
      whole_lines && !is_in_place &&
      clkit_should_stream(out + pass.out_offset, (ulong)pass.lines * pass.length * sizeof(Pair),
                          (pass.out_stride > 1 ? pass.out_stride : pass.length) * sizeof(Pair));

  const ulong bundles = (pass.lines + WIDTH - 1) / WIDTH, item = get_global_id(0), items = get_global_size(0);
  for (ulong i = bundles * item / items; i < bundles * (item + 1) / items; ++i) {
    const Bundle from = bundle_at(pass, i * WIDTH, pass.in_offset, pass.in_stride);
    const Bundle to = bundle_at(pass, i * WIDTH, pass.out_offset, pass.out_stride);
    load_bundle(points, pass.length, in, &from, input_factors(pass));
    if (pass.span > 1) twist_bundle(points, pass, i * WIDTH);
    if (padded) chirp_and_pad(points, pass.length, padded, filter);
    for (int transforms = padded ? 2 : 1; transforms > 0; --transforms) {
      run_stages(points, padded ? padded : (int)pass.length, pass.radices, twiddles);
      if (transforms == 2) apply_filter(points, slots, padded, filter_spectrum);
    }
    if (padded) unchirp(points, slots, pass.length, filter);
    store_bundle(points, slots, pass.length, out, &to, output_factors(pass), stream);
  }
  if (stream) clkit_finish_streaming();
}
