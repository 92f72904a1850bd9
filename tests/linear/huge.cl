// Data that are too large for the host are made and checked here. `wrong` counts the faults.

// A whole number from -8 to 7 that differs between places 2^31 or 2^32 apart.
CLKIT_INLINE float mark(ulong place) { return (int)(place * 0x9e3779b97f4a7c15UL >> 60) - 8; }

kernel void make_marks(global float* values) { values[get_global_id(0)] = mark(get_global_id(0)); }

kernel void check_transpose(global const float* out, ulong rows, ulong columns, global uint* wrong) {
  const ulong i = get_global_id(0);
  if (out[i] != mark(i % rows * columns + i / rows)) atomic_inc(wrong);
}

// Both filters are {1, 0, 0}, which moves the picture up and left.
kernel void check_shift(global const float* out, ulong rows, ulong columns, global uint* wrong) {
  const ulong i = get_global_id(0);
  if (out[i] != mark(min(i / columns + 1, rows - 1) * columns + min(i % columns + 1, columns - 1)))
    atomic_inc(wrong);
}

// x holds marks too, and term j of output i is at i * output_step + j * term_step.
kernel void check_product(global const float* y, ulong terms, ulong output_step, ulong term_step,
                          global uint* wrong) {
  float sum = 0;
  for (ulong j = 0; j < terms; ++j) sum += mark(get_global_id(0) * output_step + j * term_step) * mark(j);
  if (y[get_global_id(0)] != sum) atomic_inc(wrong);
}

// The indices of a dense matrix.
kernel void make_indices(global uint* row_starts, global uint* columns, ulong row_length) {
  const ulong i = get_global_id(0);
  columns[i] = i % row_length;
  if (i == 0) row_starts[0] = 0;
  if (i % row_length == 0) row_starts[i / row_length + 1] = i + row_length;
}

CLKIT_INLINE ulong frequency(ulong signal, ulong n) { return (signal * 7 + n / 3) % n; }

kernel void make_tones(global float2* signals, ulong n) {
  const ulong i = get_global_id(0);
  const float half_turns = 2.0f * (i % n * frequency(i / n, n) % n) / n;
  signals[i] = (float2)(cospi(half_turns), sinpi(half_turns));
}

kernel void check_spikes(global const float2* spectra, ulong n, global uint* wrong) {
  const ulong i = get_global_id(0);
  const float2 expected = (float2)(i % n == frequency(i / n, n), 0);
  if (!(distance(spectra[i] / (float)n, expected) < 1e-5f)) atomic_inc(wrong);
}
