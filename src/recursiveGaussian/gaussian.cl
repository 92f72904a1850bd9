// A weight of residue * pole^n needs no window: keep a state, multiply it by the pole at each step, and
// add the new value. One sweep in each direction covers the two halves of the bell.
//
// The planes' sides are multiples of SEGMENT. The ranges are exact, and their last dimension is the plane.
//
// Example defines: SEGMENT=32

// Two complex numbers: both real parts, then both imaginary parts.
typedef float4 Pair;

typedef struct {
  Pair pole, residue, settled, leap;
} Filter;

CLKIT_INLINE Pair multiply_add(Pair a, Pair b, Pair c) {
  return (Pair)(a.lo * b.lo + (c.lo - a.hi * b.hi), a.lo * b.hi + (c.hi + a.hi * b.lo));
}

CLKIT_INLINE Pair advance(Filter filter, Pair state, float value) {
  return multiply_add(filter.pole, state, (Pair)(value, value, -0.0f, -0.0f));  // adding -0 costs nothing
}

CLKIT_INLINE float add_response(Filter filter, Pair state, float sum) {
  const Pair residue = filter.residue;
  return sum + residue.x * state.x + residue.y * state.y - residue.z * state.z - residue.w * state.w;
}

// Both sweeps count the value itself, so one of those shares is taken off.
CLKIT_INLINE float without_own_share(Filter filter, float value) {
  return -(filter.residue.x + filter.residue.y) * value;
}

// A work-item for each whole line: `length` values, `step` apart.
kernel void blur_lines(global const float* restrict in, global float* restrict out, Filter filter, int length,
                       int step, int line_step) {
  const size_t start = get_global_id(1) * get_global_size(0) * length + get_global_id(0) * line_step;
  in += start;
  out += start;

  Pair state = filter.settled * in[0];
  for (int i = 0; i < length * step; i += step) {
    state = advance(filter, state, in[i]);
    out[i] = add_response(filter, state, without_own_share(filter, in[i]));
  }
  state = filter.settled * in[(length - 1) * step];
  for (int i = (length - 1) * step; i >= 0; i -= step) {
    state = advance(filter, state, in[i]);
    out[i] = add_response(filter, state, out[i]);
  }
}

// The next three kernels cut each column into segments that run side by side (Nehab et al., 2011).
// The recurrence is linear, so a segment needs only the two states that enter it.

// Segments are numbered across each band of SEGMENT rows, and on through the bands and the planes.
CLKIT_INLINE size_t segment_number(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

CLKIT_INLINE void load_segment(global const float* in, float values[SEGMENT]) {
  const size_t width = get_global_size(0), x = get_global_id(0);
  in += (segment_number() - x) * SEGMENT + x;
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) values[i] = in[i * width];
}

// The states that would leave each segment, if none entered it.
kernel void summarise(global const float* restrict in, global Pair* restrict downward,
                      global Pair* restrict upward, Filter filter) {
  float values[SEGMENT];
  load_segment(in, values);
  Pair down = 0, up = 0;
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) {
    down = advance(filter, down, values[i]);
    up = advance(filter, up, values[SEGMENT - 1 - i]);
  }
  downward[segment_number()] = down;
  upward[segment_number()] = up;
}

// Turns those into the states that really enter. A work-item takes one column in one direction.
kernel void connect(global const float* in, global Pair* downward, global Pair* upward, Filter filter,
                    int height) {
  enum { BATCH = 8 };  // loads that are under way together
  const int width = get_global_size(0), bands = height / SEGMENT, x = get_global_id(0);
  const size_t plane = get_global_id(2);
  const bool goes_up = get_global_id(1) == 1;
  global Pair* states = (goes_up ? upward + (bands - 1) * width : downward) + plane * bands * width + x;
  const int step = goes_up ? -width : width;

  Pair state = filter.settled * in[(plane * height + (goes_up ? height - 1 : 0)) * width + x];
  for (int band = 0; band < bands; band += BATCH) {
    Pair leaving[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) leaving[i] = states[min(band + i, bands - 1) * step];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      if (band + i < bands) states[(band + i) * step] = state;
      state = multiply_add(filter.leap, state, leaving[i]);
    }
  }
}

// Sweeps each segment in registers. The result is written transposed, so the same three kernels then
// blur the rows, and turn the picture back.
kernel CLKIT_GROUP(SEGMENT, 1) void blur_segments(global const float* restrict in,
                                                  global const Pair* restrict downward,
                                                  global const Pair* restrict upward,
                                                  global float* restrict out, Filter filter) {
  float values[SEGMENT], sums[SEGMENT];
  load_segment(in, values);
  Pair down = downward[segment_number()], up = upward[segment_number()];
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) {
    down = advance(filter, down, values[i]);
    sums[i] = add_response(filter, down, without_own_share(filter, values[i]));
  }

  local float tile[SEGMENT][SEGMENT + 1];  // the odd length spreads a column over the banks
  const int item = get_local_id(0);
#pragma unroll
  for (int i = SEGMENT - 1; i >= 0; --i) {
    up = advance(filter, up, values[i]);
    tile[item][i] = add_response(filter, up, sums[i]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const size_t height = get_global_size(1) * SEGMENT;
  out += (get_global_id(2) * get_global_size(0) + get_group_id(0) * SEGMENT) * height +
         get_global_id(1) * SEGMENT;
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) out[i * height + item] = tile[i][item];
}
