// After the elimination: puts the inverse in order, and judges whether it can be trusted.
// Interface: 4
// Example defines: T=float GROUP=256 ROWS=8 RUN=32
// Example defines: T=double GROUP=1 ROWS=16 RUN=256

#define CLKIT_GROUP_SIZE GROUP

#include <clkit/algo/invert/verdict.h>
#include <clkit/cl/cpu.h>

#define STRIP 64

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
#if GROUP == 1
  // A strip of a is turned in the cache, so that the sums run along rows, in the lanes of vectors.
  for (size_t left = 0; left < n; left += STRIP) {
    const size_t width = min((size_t)STRIP, n - left);
    T turned[ROWS][STRIP], products[STRIP] = {0}, of_inverse[STRIP] = {0}, of_a[STRIP] = {0};
    for (size_t k = 0; k < width; ++k) {
      clkit_prefetch(a + (left + k + STRIP) * in.row);
      for (size_t row = 0; row < rows; ++row) turned[row][k] = a[(left + k) * in.row + row];
    }
    for (size_t row = 0; row < rows; ++row) {
      for (size_t k = 0; k < width; ++k) {
        const T x = fabs(inverse[row * out.row + left + k]), y = fabs(turned[row][k]);
        products[k] += x * y, of_inverse[k] += x, of_a[k] = y > of_a[k] ? y : of_a[k];
      }
    }
    for (size_t k = 0; k < width; ++k)
      sensitivity += products[k], sum += of_inverse[k], largest = max(largest, of_a[k]);
  }
#else
  FOR_OWN(k, n) {
    T products = 0, of_inverse = 0, of_a = 0;
    for (size_t row = 0; row < rows; ++row) {
      const T x = fabs(inverse[row * out.row + k]), y = fabs(a[k * in.row + row]);
      products += x * y, of_inverse += x, of_a = y > of_a ? y : of_a;
    }
    sensitivity += products, sum += of_inverse, largest = max(largest, of_a);
  }
#endif
  sensitivity = clkit_group_sum(sensitivity, scratch);
  sum = clkit_group_sum(sum, scratch);
  largest = clkit_group_max(largest, scratch);
  if (get_local_id(0) == 0)
    vstore3((CLKIT_JOIN(T, 3))(sensitivity, sum, largest), matrix * get_num_groups(0) + get_group_id(0),
            measures);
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
  probes += matrix * 3 * n;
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
  global T* probe = probes + matrix * 3 * n;
  for (size_t row = top; row < end; ++row) {
    global const T* elements =
        is_second ? a + place_of(in, matrix, row) : inverse + place_of(out, matrix, row);
    T sum = 0;
    FOR_OWN(k, n) sum += elements[k] * probe[is_second * n + k];
    sum = clkit_group_sum(sum, scratch);
    if (get_local_id(0) == 0) probe[is_second ? row : n + row] = is_second ? probe[row] - sum : sum;
  }
}

// In these two a group takes `each` matrices, up to RUN. As one kernel, PoCL would be slow to compile them.
kernel CLKIT_GROUP(GROUP, 1) void retry(uint n, global T* a, Places in, global T* inverses, Places out,
                                        ulong matrices, uint each, global T* room, global const uint* status,
                                        ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  local uint suspects[1 + RUN];
  const size_t first = get_group_id(0) * each;
  list_suspects(status + status_offset + first, min((ulong)each, matrices - first), suspects);
  retry_suspects(first, n, a, in, inverses, out, room, suspects, scratch);
}

kernel CLKIT_GROUP(GROUP, 1) void judge(uint n, global const T* a, Places in, global T* inverses, Places out,
                                        ulong matrices, uint each, uint is_screened, global const T* pivots,
                                        global T* room, global uint* status, ulong status_offset) {
  CLKIT_GROUP_SCRATCH(scratch);
  local uint suspects[1 + RUN];
  const size_t first = get_group_id(0) * each;
  list_suspects(status + status_offset + first, min((ulong)each, matrices - first), suspects);
  judge_suspects(first, is_screened, n, a, in, inverses, out, pivots, room, status + status_offset, suspects,
                 scratch);
}
