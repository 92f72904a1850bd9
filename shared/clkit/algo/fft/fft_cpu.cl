// A pass for CPUs. A work-item transforms WIDTH lines at once, one in each lane of its vectors, so the
// butterflies need no shuffles. The lines are transformed in place, which keeps them in the core's
// own cache, and leaves their points in digit-reversed order. One program serves every length.
// Interface: 2
// Example defines: T=float WIDTH=16 RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048
// Example defines: T=double WIDTH=4 RADIX=4 LONGEST=256 LONGEST_STRIDED=256

#include <clkit/algo/fft/fft_pass.h>

// A CPU does not foresee long strides by itself.
#define ROWS_AHEAD 16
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
  for (int i = 0; i < WIDTH; ++i) {
    bundle.starts[i] = offset + line_start(first + min(i, bundle.count - 1), pass.length, stride);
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

CLKIT_INLINE void twist_bundle(local Complex* points, Pass pass, uint first) {
  CLKIT_LANES_OF(T) places;
  for (int i = 0; i < WIDTH; ++i) places.lane[i] = place_in_span(pass, first + i);
  for (int r = 1; r < (int)pass.length; ++r) put(points + r, twist(pass, get(points + r), r, places.all));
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
      case 11: run_stage(points, length, 11, span, twiddles); break;
      case 13: run_stage(points, length, 13, span, twiddles); break;
    }
  }
}

kernel void fft_pass(global const Pair* in, global Pair* out, Pass pass, global const Pair* twiddles) {
  local Complex points[CAPACITY];
  local ushort slots[CAPACITY];
  reverse_digits(slots, pass.radices);
  const bool whole_lines = sizeof(Reals) * (pass.out_stride > 1 ? 2 : 1) >= CLKIT_CACHE_LINE;
  const bool stream =
      whole_lines &&
      clkit_should_stream(out + pass.out_offset, (ulong)pass.lines * pass.length * sizeof(Pair),
                          (pass.out_stride > 1 ? pass.out_stride : pass.length) * sizeof(Pair));

  const ulong bundles = (pass.lines + WIDTH - 1) / WIDTH, item = get_global_id(0), items = get_global_size(0);
  for (ulong i = bundles * item / items; i < bundles * (item + 1) / items; ++i) {
    const Bundle from = bundle_at(pass, i * WIDTH, pass.in_offset, pass.in_stride);
    const Bundle to = bundle_at(pass, i * WIDTH, pass.out_offset, pass.out_stride);
    load_bundle(points, pass.length, in, &from, input_factors(pass));
    if (pass.span > 1) twist_bundle(points, pass, i * WIDTH);
    run_stages(points, pass.length, pass.radices, twiddles);
    store_bundle(points, slots, pass.length, out, &to, output_factors(pass), stream);
  }
  if (stream) clkit_finish_streaming();
}
