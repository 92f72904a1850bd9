// After the elimination: puts the inverse in order, and decides whether it can be trusted.
//
// Example defines: T=float DOUBLE=0 GROUP=256 ROWS=8 RUN=32

#define CLKIT_VALUE T

#include <clkit/algo/invert/pivoting.h>
#include <clkit/cl/group.h>

// A group writes ROWS rows of the inverse, so that what it reads of a column of a shares a cache
// line. It also adds up their part of the matrix's sensitivity, |inverse[i][k] * a[k][i]|.
kernel CLKIT_GROUP(GROUP,
                   1) void put_in_order(uint n, global const T* work, global const uint* step_of_column,
                                        global const uint* column_of_step, global const T* a, ulong a_offset,
                                        global T* inverse, ulong inverse_offset, global T* parts) {
  local T scratch[GROUP];
  const size_t matrix = get_global_id(1), top = get_group_id(0) * ROWS, rows = min((size_t)ROWS, n - top);
  a += a_offset + matrix * n * n + top;
  inverse += inverse_offset + (matrix * n + top) * n;

  for (size_t row = 0; row < rows; ++row) {
    global const T* source = work + (matrix * n + step_of_column[matrix * n + top + row]) * n;
    for (size_t k = get_local_id(0); k < n; k += GROUP)
      inverse[row * n + k] = source[column_of_step[matrix * n + k]];
  }
  T sensitivity = 0;
  for (size_t k = get_local_id(0); k < n; k += GROUP) {
    T part = 0;
    for (size_t row = 0; row < rows; ++row) part += fabs(inverse[row * n + k] * a[k * n + row]);
    sensitivity += part;
  }
  sensitivity = clkit_group_reduce(sensitivity, scratch);
  if (get_local_id(0) == 0) parts[matrix * get_num_groups(0) + get_group_id(0)] = sensitivity;
}

// The step whose pivot is smallest beside its own row's elements; the first, if several are 0 or NaN.
CLKIT_INLINE uint weakest_step(uint n, global const T* a, global const T* pivots, local uint* least) {
  uint key = UINT_MAX, weakest = 0;
  for (size_t step = get_local_id(0); step < n; step += GROUP) {
    T row_sum = 0;
    for (size_t i = 0; i < n; ++i) row_sum += fabs(a[step * n + i]);
    const float share = fabs(pivots[step]) / row_sum;
    const uint candidate = isnan(share) ? 0 : as_uint(share);
    if (candidate < key) key = candidate, weakest = step;
  }
  atomic_min(&least[0], key);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (key == least[0]) atomic_min(&least[1], weakest);
  barrier(CLK_LOCAL_MEM_FENCE);
  return least[1];
}

// A group takes RUN matrices. With no `parts`, the status says which of them to look at.
kernel CLKIT_GROUP(GROUP, 1) void judge(uint n, ulong matrices, global const T* all_a, ulong a_offset,
                                        global T* inverses, ulong inverse_offset, global const T* pivots,
                                        global const T* parts, uint part_count, global uint* status,
                                        ulong status_offset) {
  local T scratch[GROUP];
  local uint suspects[RUN], suspect_count, least[2];
  const size_t id = get_local_id(0), first = get_group_id(0) * RUN, size = (size_t)n * n;
  status += status_offset;

  if (id == 0) suspect_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id; i < RUN && first + i < matrices; i += GROUP) {
    if (part_count > 0 || status[first + i] != 0) suspects[atomic_inc(&suspect_count)] = i;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  for (uint suspect = 0; suspect < suspect_count; ++suspect) {
    const size_t matrix = first + suspects[suspect];
    global const T* a = all_a + a_offset + matrix * size;
    global T* inverse = inverses + inverse_offset + matrix * size;

    T sensitivity = 0;
    for (uint i = id; i < part_count; i += GROUP) sensitivity += parts[matrix * part_count + i];
    for (uint i = id; part_count == 0 && i < size; i += GROUP)
      sensitivity += fabs(inverse[i] * a[i % n * n + i / n]);
    if (id == 0) least[0] = least[1] = UINT_MAX;
    const bool singular = !(clkit_group_reduce(sensitivity, scratch) < SINGULAR_SENSITIVITY);

    const uint step = weakest_step(singular ? n : 0, a, pivots + matrix * n, least);
    if (id == 0) status[matrix] = singular ? step + 1 : 0;
    for (size_t i = id; singular && i < size; i += GROUP) inverse[i] = NAN;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
