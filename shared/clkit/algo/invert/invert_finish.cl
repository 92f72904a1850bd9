// After the elimination: puts the inverse in order, and judges whether it can be trusted. Two tests decide,
// and neither depends on how rows and columns are scaled.
//
// The sensitivity, the sum of |inverse[i][k] * a[k][i]|, says whether rounding a's elements could make it
// singular. But the elimination also rounds where a has zeros or small elements, and that can turn a
// singular matrix into one whose inverse looks sound. So a probe vector goes through rounds of
// probe -= a * (inverse * probe). A true inverse makes it fade; but a singular a reaches only a subspace, so
// what lies outside that stays for ever, whatever the inverse is.
//
// Interface: 3
// Example defines: T=float GROUP=256 ROWS=8 RUN=32

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/algo/invert/retry.h>

// About the chance that a random probe has so little outside the subspace.
#define FADED 0x1p-24f
// Enough to fade where the inverse has one right digit, and the columns' scales span 24 more.
#define MOST_ROUNDS 32

// A group writes ROWS rows of the inverse, so that what it reads of a column of a shares a cache line. It
// leaves three measures of them: the sensitivity, the sum of |inverse|, and the largest element or pivot.
kernel CLKIT_GROUP(GROUP, 1) void put_in_order(uint n, global const T* a, Places in, global T* inverse,
                                               Places out, global const T* work,
                                               global const uint* step_of_column,
                                               global const uint* column_of_step, global const T* pivots,
                                               global T* measures) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_global_id(1), top = get_group_id(0) * ROWS, rows = min((size_t)ROWS, n - top);
  a += place_of(in, matrix, 0) + top;
  inverse += place_of(out, matrix, top);

  for (size_t row = 0; row < rows; ++row) {
    global const T* source = work + (matrix * n + step_of_column[matrix * n + top + row]) * n;
    FOR_OWN(k, n) inverse[row * out.row + k] = source[column_of_step[matrix * n + k]];
  }
  T sensitivity = 0, sum = 0, largest = 0;
  FOR_OWN(row, rows) largest = max(largest, fabs(pivots[matrix * n + top + row]));
  FOR_OWN(k, n) {
    T products = 0, of_inverse = 0, of_a = 0;
    for (size_t row = 0; row < rows; ++row) {
      const T x = fabs(inverse[row * out.row + k]), y = fabs(a[k * in.row + row]);
      products += x * y, of_inverse += x, of_a = y > of_a ? y : of_a;
    }
    sensitivity += products, sum += of_inverse, largest = max(largest, of_a);
  }
  sensitivity = clkit_group_sum(sensitivity, scratch);
  sum = clkit_group_sum(sum, scratch);
  largest = clkit_group_max(largest, scratch);
  if (get_local_id(0) == 0)
    vstore3((CLKIT_JOIN(T, 3))(sensitivity, sum, largest), matrix * get_num_groups(0) + get_group_id(0),
            measures);
}

// A pivot has the scale of its row, unless the first try broke down.
CLKIT_INLINE T scale_of(T pivot) { return isfinite(pivot) && pivot != 0 ? pivot : 1; }

CLKIT_INLINE void start_probe(uint n, global const T* pivots, global T* probe) {
  FOR_OWN(i, n) probe[i] = scale_of(pivots[i]) * random_factor(i);
}

// A group joins the `count` sets of measures of one matrix. Its status then says whether it is suspect.
kernel CLKIT_GROUP(GROUP, 1) void screen(uint n, global const T* measures, uint count, global const T* pivots,
                                         global T* probes, global uint* status, ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0);
  measures += matrix * count * 3;
  T sensitivity = 0, sum = 0, largest = 0;
  FOR_OWN(i, count) {
    sensitivity += measures[3 * i], sum += measures[3 * i + 1], largest = max(largest, measures[3 * i + 2]);
  }
  sensitivity = clkit_group_sum(sensitivity, scratch);
  const uint suspect = is_suspect(n, clkit_group_max(largest, scratch), clkit_group_sum(sum, scratch));
  probes += matrix * 2 * n;
  start_probe(suspect ? n : 0, pivots + matrix * n, probes);
  if (get_local_id(0) != 0) return;
  if (!(sensitivity < SINGULAR_SENSITIVITY)) probes[0] = NAN;  // which never fades
  status[status_offset + matrix] = suspect;
}

// Half a round, with ROWS rows for each group. The first half leaves inverse * probe after the probe.
kernel CLKIT_GROUP(GROUP, 1) void advance_probe(uint n, global const T* a, Places in, global const T* inverse,
                                                Places out, uint is_second, global T* probes,
                                                global const uint* status, ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_global_id(1), top = get_group_id(0) * ROWS;
  const size_t end = status[status_offset + matrix] ? min(top + ROWS, (size_t)n) : 0;
  global T* probe = probes + matrix * 2 * n;
  for (size_t row = top; row < end; ++row) {
    global const T* elements =
        is_second ? a + place_of(in, matrix, row) : inverse + place_of(out, matrix, row);
    T sum = 0;
    FOR_OWN(k, n) sum += elements[k] * probe[is_second * n + k];
    sum = clkit_group_sum(sum, scratch);
    if (get_local_id(0) == 0) probe[is_second ? row : n + row] = is_second ? probe[row] - sum : sum;
  }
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

CLKIT_INLINE void list_suspects(global const uint* status, uint matrices, local uint* suspects,
                                local uint* count) {
  if (get_local_id(0) == 0) *count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_OWN(i, matrices) {
    if (status[i] != 0) suspects[atomic_inc(count)] = i;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// In these two a group takes `each` matrices, up to RUN, and looks at those whose status is not 0.
kernel CLKIT_GROUP(GROUP, 1) void retry(uint n, global T* a, Places in, global T* inverses, Places out,
                                        ulong matrices, uint each, global T* room, global const uint* status,
                                        ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  local uint suspects[RUN], suspect_count;
  const size_t first = get_group_id(0) * each;

  list_suspects(status + status_offset + first, min((ulong)each, matrices - first), suspects, &suspect_count);
  for (uint suspect = 0; suspect < suspect_count; ++suspect) {
    const size_t matrix = first + suspects[suspect];
    improve(n, (Square){a + place_of(in, matrix, 0), in.row, 1},
            (Square){inverses + place_of(out, matrix, 0), out.row, 1}, room + get_group_id(0) * 3 * n,
            scratch);
  }
}

kernel CLKIT_GROUP(GROUP, 1) void judge(uint n, global const T* all_a, Places in, global T* inverses,
                                        Places out, ulong matrices, uint each, uint is_screened,
                                        global const T* all_pivots, global T* probes, global uint* status,
                                        ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  local uint suspects[RUN], suspect_count;
  const size_t first = get_group_id(0) * each;
  status += status_offset;

  list_suspects(status + first, min((ulong)each, matrices - first), suspects, &suspect_count);
  for (uint suspect = 0; suspect < suspect_count; ++suspect) {
    const size_t matrix = first + suspects[suspect];
    global const T *a = all_a + place_of(in, matrix, 0), *pivots = all_pivots + matrix * n;
    global T *inverse = inverses + place_of(out, matrix, 0), *probe = probes + matrix * 2 * n;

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
