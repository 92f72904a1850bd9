// Whether an inverse can be trusted. Two tests decide, and neither depends on how rows and columns are
// scaled.
//
// The sensitivity, the sum of |inverse[i][k] * a[k][i]|, says whether rounding a's elements could make it
// singular. But the elimination also rounds where a has zeros or small elements, and that can turn a
// singular matrix into one whose inverse looks sound. So a probe vector goes through rounds of
// probe -= a * (inverse * probe). A true inverse makes it fade; but a singular a reaches only a subspace, so
// what lies outside that stays for ever, whatever the inverse is.
#pragma once

#include <clkit/algo/invert/retry.h>

// About the chance that a random probe has so little outside the subspace.
#define FADED 0x1p-24f
// Enough to fade where the inverse has one right digit, and the columns' scales span 24 more.
#define MOST_ROUNDS 32

// A pivot has the scale of its row, unless the first try broke down.
CLKIT_INLINE T scale_of(T pivot) { return isfinite(pivot) && pivot != 0 ? pivot : 1; }

CLKIT_INLINE void start_probe(uint n, global const T* pivots, global T* probe) {
  FOR_OWN(i, n) probe[i] = scale_of(pivots[i]) * random_factor(i);
}

CLKIT_INLINE T dot_of(uint n, global const T* row, global const T* vector) {
  CLKIT_JOIN(T, 4) sums = 0;
  for (size_t k = 0; k < n / 4; ++k) sums += vload4(k, row) * vload4(k, vector);
  for (size_t k = n & ~3; k < n; ++k) sums.x += row[k] * vector[k];
  return (sums.x + sums.y) + (sums.z + sums.w);
}

CLKIT_INLINE bool fades(uint rounds, uint n, global const T* a, size_t a_row, global const T* inverse,
                        size_t inverse_row, global const T* pivots, global T* probe, local uint* scratch) {
  T left;
  uint round = 0;
  do {
    const uint rows = round > 0 ? n : 0;  // it may have faded already
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_OWN(row, rows) probe[n + row] = dot_of(n, inverse + row * inverse_row, probe);
    barrier(CLK_GLOBAL_MEM_FENCE);
    left = 0;
    FOR_OWN(row, n) {
      probe[row] -= dot_of(rows, a + row * a_row, probe + n);
      left += fabs(probe[row] / scale_of(pivots[row]));
    }
    left = clkit_group_sum(left, scratch);
  } while (left >= FADED && ++round <= rounds);
  return left < FADED;
}

// The step whose pivot is smallest beside its own row's elements; the first, if several are 0 or NaN.
CLKIT_INLINE uint weakest_step(uint n, global const T* a, size_t a_row, global const T* pivots,
                               local uint* scratch) {
  float least = INFINITY;
  uint weakest = 0;
  FOR_OWN(step, n) {
    T row_sum = 0;
    for (size_t i = 0; i < n; ++i) row_sum += fabs(a[step * a_row + i]);
    const float ratio = fmax((float)(fabs(pivots[step]) / row_sum), 0.0f);
    if (ratio < least) least = ratio, weakest = step;
  }
  return clkit_group_argmin(least, weakest, scratch);
}

// The number of matrices whose status is not 0, and after it their own numbers.
CLKIT_INLINE void list_suspects(global const uint* status, uint matrices, local uint* suspects) {
  if (get_local_id(0) == 0) suspects[0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN(i, matrices) {
    if (status[i] != 0) suspects[1 + atomic_inc(suspects)] = i;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// These two take the matrices that list_suspects() found, counted from `first`. Each has 3 * n elements of
// `room`.
CLKIT_INLINE void retry_suspects(size_t first, uint n, global T* all_a, Places in, global T* inverses,
                                 Places out, global T* room, local const uint* suspects,
                                 local uint* scratch) {
  for (uint suspect = 1; suspect <= suspects[0]; ++suspect) {
    const size_t matrix = first + suspects[suspect];
    improve(n, (Square){all_a + place_of(in, matrix, 0), in.row, 1},
            (Square){inverses + place_of(out, matrix, 0), out.row, 1}, room + matrix * 3 * n, scratch);
  }
}

// If they are screened, their probes have been started.
CLKIT_INLINE void judge_suspects(size_t first, bool is_screened, uint n, global const T* all_a, Places in,
                                 global T* inverses, Places out, global const T* all_pivots, global T* room,
                                 global uint* status, local const uint* suspects, local uint* scratch) {
  for (uint suspect = 1; suspect <= suspects[0]; ++suspect) {
    const size_t matrix = first + suspects[suspect];
    global const T *a = all_a + place_of(in, matrix, 0), *pivots = all_pivots + matrix * n;
    global T *inverse = inverses + place_of(out, matrix, 0), *probe = room + matrix * 3 * n;

    const uint unscreened = is_screened ? 0 : n;
    // Before the sum's barriers: PoCL 3 loses a loop that stands between a barrier and a loop of barriers.
    start_probe(unscreened, pivots, probe);
    T sensitivity = 0;
    for (uint at = get_local_id(0); at < unscreened * n; at += GROUP)
      sensitivity += fabs(inverse[at / n * out.row + at % n] * a[at % n * in.row + at / n]);
    const uint rounds = clkit_group_sum(sensitivity, scratch) < SINGULAR_SENSITIVITY ? MOST_ROUNDS : 0;

    const uint spoiled = fades(rounds, n, a, in.row, inverse, out.row, pivots, probe, scratch) ? 0 : n;
    const uint step = weakest_step(spoiled, a, in.row, pivots, scratch);
    if (get_local_id(0) == 0) status[matrix] = spoiled ? step + 1 : 0;
    for (size_t row = 0; row < spoiled; ++row) FOR_OWN(k, n) inverse[row * out.row + k] = NAN;
  }
}
