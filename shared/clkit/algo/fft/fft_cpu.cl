// A pass for CPUs. A work-item transforms WIDTH lines at once, one in each lane of its vectors, so the
// butterflies need no shuffles. The lines are loaded in digit-reversed order and then transformed in
// place, which keeps them in the core's own cache. One program serves every length.
// Example defines: T=float WIDTH=16 RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048
// Example defines: T=double WIDTH=4 RADIX=4 LONGEST=256 LONGEST_STRIDED=256

#include <clkit/algo/fft/fft_pass.h>

#define CAPACITY (LONGEST > LONGEST_STRIDED ? LONGEST : LONGEST_STRIDED)

// Up to WIDTH lines with consecutive numbers, in memory.
typedef struct {
  ulong starts[WIDTH];
  ulong stride;
  int count;
} Bundle;

CLKIT_INLINE Bundle bundle_at(Pass pass, ulong first, ulong offset, ulong stride) {
  Bundle bundle;
  bundle.stride = stride;
  bundle.count = min((ulong)WIDTH, pass.lines - first);
  for (int i = 0; i < WIDTH; ++i) {
    bundle.starts[i] = offset + line_start(first + min(i, bundle.count - 1), pass.length, stride);
  }
  return bundle;
}

CLKIT_INLINE bool lies_side_by_side(const Bundle* bundle) {
  return bundle->count == WIDTH && bundle->starts[WIDTH - 1] == bundle->starts[0] + WIDTH - 1;
}

CLKIT_INLINE int first_radix(ulong radices) { return radices % (1 << RADIX_BITS); }

// slots[r] is where point r must start, for the stages to end in natural order.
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

CLKIT_INLINE void load_bundle(local Complex* points, local const ushort* slots, int length,
                              global const Pair* in, const Bundle* bundle, Pair factors) {
  int r = 0;
  if (bundle->stride == 1) {
    for (; r + WIDTH / 2 <= length; r += WIDTH / 2) {
      Lanes square[WIDTH];
#pragma unroll
      for (int i = 0; i < WIDTH; ++i) square[i] = load_lanes((global const T*)(in + bundle->starts[i] + r));
      transpose_lanes(square);
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i) {
        points[slots[r + i]] = scale_parts(complex_of(square[2 * i], square[2 * i + 1]), factors);
      }
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < length; ++r) {
      global const T* parts = (global const T*)(in + bundle->starts[0] + r * bundle->stride);
      const Lanes low = load_lanes(parts), high = load_lanes(parts + WIDTH);
      points[slots[r]] =
          scale_parts(complex_of((Lanes)(low.even, high.even), (Lanes)(low.odd, high.odd)), factors);
    }
  }
  for (; r < length; ++r) {
    IndexedLanes re, im;
    for (int i = 0; i < WIDTH; ++i) {
      const Pair point = in[bundle->starts[i] + r * bundle->stride];
      re.lane[i] = point.x;
      im.lane[i] = point.y;
    }
    points[slots[r]] = scale_parts(complex_of(re.all, im.all), factors);
  }
}

CLKIT_INLINE void store_bundle(local const Complex* points, int length, global Pair* out,
                               const Bundle* bundle, Pair factors) {
  int r = 0;
  if (bundle->stride == 1) {
    for (; r + WIDTH / 2 <= length; r += WIDTH / 2) {
      Lanes square[WIDTH];
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i) {
        square[2 * i] = points[r + i].re * factors.x;
        square[2 * i + 1] = points[r + i].im * factors.y;
      }
      transpose_lanes(square);
#pragma unroll
      for (int i = 0; i < WIDTH; ++i) {
        if (i < bundle->count) store_lanes(square[i], (global T*)(out + bundle->starts[i] + r));
      }
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < length; ++r) {
      global T* parts = (global T*)(out + bundle->starts[0] + r * bundle->stride);
      const Complex point = scale_parts(points[r], factors);
      Lanes low, high;
      low.even = point.re.lo, low.odd = point.im.lo;
      high.even = point.re.hi, high.odd = point.im.hi;
      store_lanes(low, parts);
      store_lanes(high, parts + WIDTH);
    }
  }
  for (; r < length; ++r) {
    const IndexedLanes re = {points[r].re}, im = {points[r].im};
    for (int i = 0; i < bundle->count; ++i) {
      out[bundle->starts[i] + r * bundle->stride] = (Pair)(re.lane[i], im.lane[i]) * factors;
    }
  }
}

CLKIT_INLINE void twist_bundle(local Complex* points, local const ushort* slots, Pass pass, ulong first) {
  IndexedLanes places;
  for (int i = 0; i < WIDTH; ++i) places.lane[i] = place_in_span(pass, first + i);
  for (int r = 1; r < (int)pass.length; ++r) points[slots[r]] = twist(pass, points[slots[r]], r, places.all);
}

// Joins transforms of `span` points, `radix` at a time.
CLKIT_INLINE void run_stage(local Complex* points, int length, int radix, int span,
                            global const Pair* twiddles) {
  for (int start = 0; start < length; start += span * radix) {
    for (int k = 0; k < span; ++k) {
      Complex held[LARGEST_RADIX];
#pragma unroll
      for (int r = 0; r < radix; ++r) {
        held[r] = points[start + r * span + k];
        if (r > 0) held[r] = times(held[r], from_pair(twiddles[r * span + k - 1]));
      }
      butterfly(held, radix);
#pragma unroll
      for (int r = 0; r < radix; ++r) points[start + r * span + k] = held[r];
    }
  }
}

CLKIT_INLINE void run_stages(local Complex* points, int length, ulong radices, global const Pair* twiddles) {
  for (int span = 1; radices != 0; span *= first_radix(radices), radices >>= RADIX_BITS) {
    switch (first_radix(radices)) {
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

  const ulong bundles = (pass.lines + WIDTH - 1) / WIDTH, piece = get_global_id(0),
              pieces = get_global_size(0);
  for (ulong i = bundles * piece / pieces; i < bundles * (piece + 1) / pieces; ++i) {
    const Bundle from = bundle_at(pass, i * WIDTH, pass.in_offset, pass.in_stride);
    const Bundle to = bundle_at(pass, i * WIDTH, pass.out_offset, pass.out_stride);
    load_bundle(points, slots, pass.length, in, &from, input_factors(pass));
    if (pass.span > 1) twist_bundle(points, slots, pass, i * WIDTH);
    run_stages(points, pass.length, pass.radices, twiddles);
    store_bundle(points, pass.length, out, &to, output_factors(pass));
  }
}
