// How fft_cpu.cl moves WIDTH lines between memory and the lanes of its vectors.
#pragma once

#include <clkit/algo/fft/fft_pass.h>

// A CPU does not foresee long strides by itself.
#define ROWS_AHEAD 16

// Member by member, for compilers copy a whole struct in narrower moves.
CLKIT_INLINE Complex get(local const Complex* point) { return complex_of(point->re, point->im); }

CLKIT_INLINE void put(local Complex* point, Complex value) {
  point->re = value.re;
  point->im = value.im;
}

// The input or the output: arrays of `size` elements, in rows of `stride`. Each column is a line. If the
// array is cut short, so is its last row.
typedef struct {
  ulong offset, size;
  uint stride;
  int whole_rows, rows;
} Arrays;

CLKIT_INLINE Arrays arrays_of(ulong offset, ulong size, uint stride) {
  return (Arrays){offset, size, stride, size / stride, (size + stride - 1) / stride};
}

// Up to WIDTH lines with consecutive numbers. The other lanes repeat the last.
typedef struct {
  ulong starts[WIDTH];
  uint columns[WIDTH];
  int count;
} Bundle;

CLKIT_INLINE Bundle bundle_at(Arrays arrays, uint first, uint lines) {
  Bundle bundle;
  bundle.count = min((uint)WIDTH, lines - first);
  ulong array = arrays.offset + first / arrays.stride * arrays.size;
  for (uint i = 0, column = first % arrays.stride; i < WIDTH; ++i) {
    bundle.starts[i] = array + column, bundle.columns[i] = column;
    if ((int)i + 1 < bundle.count && ++column == arrays.stride) column = 0, array += arrays.size;
  }
  return bundle;
}

CLKIT_INLINE bool lies_side_by_side(const Bundle* bundle) {
  return bundle->count == WIDTH && bundle->starts[WIDTH - 1] == bundle->starts[0] + WIDTH - 1;
}

CLKIT_INLINE void load_bundle(local Complex* points, global const Pair* in, Arrays arrays,
                              const Bundle* bundle, Pair factors) {
  const ulong stride = arrays.stride;
  int r = 0;
  if (stride == 1) {
    for (; r + WIDTH / 2 <= arrays.rows; r += WIDTH / 2) {
      Reals square[WIDTH];
      CLKIT_FOR_LANES(i) square[i] = clkit_load((global const T*)(in + bundle->starts[i] + r));
      CLKIT_FOR_LANES(i) clkit_prefetch(in + bundle->starts[i] + r + WIDTH * arrays.size);  // the next bundle
      clkit_transpose_lanes(square);
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i)
        put(points + r + i, scale_parts(complex_of(square[2 * i], square[2 * i + 1]), factors));
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < arrays.whole_rows; ++r) {
      global const Pair* row = in + bundle->starts[0] + r * stride;
      clkit_prefetch(row + ROWS_AHEAD * stride);
      clkit_prefetch(row + ROWS_AHEAD * stride + WIDTH / 2);
      put(points + r, scale_parts(load_points(row), factors));
    }
  }
  for (; r < arrays.rows; ++r) {
    Lanes row;
    for (int i = 0; i < WIDTH; ++i) {
      const bool exists = r < arrays.whole_rows || bundle->columns[i] + r * stride < arrays.size;
      set_lane(&row, i, exists ? in[bundle->starts[i] + r * stride] : (Pair)0);
    }
    put(points + r, scale_parts(all_of(row), factors));
  }
}

// Result r is points[slots[r]].
CLKIT_INLINE void store_bundle(local const Complex* points, global const ushort* slots, global Pair* out,
                               Arrays arrays, const Bundle* bundle, Pair factors, bool stream) {
  const ulong stride = arrays.stride;
  int r = 0;
  if (stride == 1) {
    for (; r + WIDTH / 2 <= arrays.rows; r += WIDTH / 2) {
      Reals square[WIDTH];
#pragma unroll
      for (int i = 0; i < WIDTH / 2; ++i) {
        square[2 * i] = points[slots[r + i]].re * factors.x;
        square[2 * i + 1] = points[slots[r + i]].im * factors.y;
      }
      clkit_transpose_lanes(square);
      CLKIT_FOR_LANES(i) {
        if ((int)i < bundle->count)
          clkit_store_or_stream(square[i], (global T*)(out + bundle->starts[i] + r), stream);
      }
    }
  } else if (lies_side_by_side(bundle)) {
    for (; r < arrays.whole_rows; ++r)
      store_points(scale_parts(get(points + slots[r]), factors), out + bundle->starts[0] + r * stride,
                   stream);
  }
  for (; r < arrays.rows; ++r) {
    const Lanes row = lanes_of(scale_parts(get(points + slots[r]), factors));
    for (int i = 0; i < bundle->count; ++i) {
      if (r < arrays.whole_rows || bundle->columns[i] + r * stride < arrays.size)
        out[bundle->starts[i] + r * stride] = lane_of(&row, i);
    }
  }
}

// The same two for an end that is REALS, whose lines are dense.
CLKIT_INLINE void load_reals(local Complex* points, global const T* in, int length, const Bundle* bundle) {
  int r = 0;
  for (; r + WIDTH <= length; r += WIDTH) {
    Reals square[WIDTH];
    CLKIT_FOR_LANES(i) square[i] = clkit_load(in + bundle->starts[i] + r);
    CLKIT_FOR_LANES(i) clkit_prefetch(in + bundle->starts[i] + r + WIDTH * length);
    clkit_transpose_lanes(square);
    CLKIT_FOR_LANES(i) put(points + r + i, complex_of(square[i], 0));
  }
  for (; r < length; ++r) {
    CLKIT_LANES_OF(T) row;
    for (int i = 0; i < WIDTH; ++i) row.lane[i] = in[bundle->starts[i] + r];
    put(points + r, complex_of(row.all, 0));
  }
}

CLKIT_INLINE void store_reals(local const Complex* points, global const ushort* slots, global T* out,
                              int length, const Bundle* bundle, T factor) {
  int r = 0;
  for (; r + WIDTH <= length; r += WIDTH) {
    Reals square[WIDTH];
    CLKIT_FOR_LANES(i) square[i] = points[slots[r + i]].re * factor;
    clkit_transpose_lanes(square);
    CLKIT_FOR_LANES(i) if ((int)i < bundle->count) clkit_store(square[i], out + bundle->starts[i] + r);
  }
  for (; r < length; ++r) {
    const CLKIT_LANES_OF(T) row = {points[slots[r]].re * factor};
    for (int i = 0; i < bundle->count; ++i) out[bundle->starts[i] + r] = row.lane[i];
  }
}

// The factors of Bluestein's algorithm, which has one for each position along the axis. An input is
// multiplied by their conjugates. A result is multiplied by them, and conjugated.
CLKIT_INLINE void apply_factors(local Complex* points, global const ushort* slots, bool are_results,
                                global const Pair* factors, Arrays arrays, const Bundle* bundle, uint inner) {
  uint positions[WIDTH];
  for (int i = 0; i < WIDTH; ++i) positions[i] = bundle->columns[i] / inner;
  const bool is_one_row = bundle->columns[WIDTH - 1] == bundle->columns[0] + WIDTH - 1;
  for (int r = 0; r < arrays.rows; ++r, factors += arrays.stride / inner) {
    Complex factor;
    if (is_one_row && inner == 1) {
      factor = load_points(factors + positions[0]);
    } else if (is_one_row && positions[0] == positions[WIDTH - 1]) {
      factor = from_pair(factors[positions[0]]);
    } else {
      Lanes row;
      for (int i = 0; i < WIDTH; ++i) set_lane(&row, i, factors[positions[i]]);
      factor = all_of(row);
    }
    local Complex* point = points + (are_results ? slots[r] : r);
    put(point, are_results ? conjugate(times(get(point), factor)) : times(get(point), conjugate(factor)));
  }
}
