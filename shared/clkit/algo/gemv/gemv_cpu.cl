// The CPU shape. A work-item streams ROWS rows of a at once, which share each load of x, or each update of
// up to COLUMNS sums.
// Interface: 2
// Example defines: T=float CLKIT_LANES=16 ROWS=4 COLUMNS=4096
// Example defines: T=double CLKIT_LANES=2 ROWS=8 COLUMNS=1024

#include <clkit/algo/gemv/gemv.h>

// Up to so many terms are quicker one by one than by a sum over lanes, or through sums in memory.
#define FEW_IN_ROW 6
#define FEW_IN_COLUMN 4
// Rows that share a page are no streams that a core would follow by itself.
#define MOST_BYTES_TO_PREFETCH 1024
#define ROWS_AHEAD (8 * ROWS)

CLKIT_INLINE void dot_short_rows(global const T* a, ulong lda, global const T* x, uint length, global T* y,
                                 T alpha, T beta) {
  T sums[ROWS] = {0};
  for (uint i = 0; i < length; ++i) {
    CLKIT_UNROLL for (int row = 0; row < ROWS; ++row) sums[row] += a[row * lda + i] * x[i];
  }
  CLKIT_UNROLL for (int row = 0; row < ROWS; ++row) update(y + row, sums[row], alpha, beta);
}

// With `overruns`, a row's last vector may reach past its end. `rest_of_x` is padded with zeros.
CLKIT_INLINE void dot_some_rows(int count, bool overruns, global const T* a, ulong lda, global const T* x,
                                Vector rest_of_x, ulong length, global T* y, T alpha, T beta) {
  Vector sums[ROWS] = {0};
  ulong i = 0;
  for (; i + CLKIT_LANES <= length; i += CLKIT_LANES) {
    CLKIT_UNROLL for (int row = 0; row < count; ++row) {
      if (length * sizeof(T) <= MOST_BYTES_TO_PREFETCH) clkit_prefetch(a + (row + ROWS_AHEAD) * lda + i);
      sums[row] += clkit_load(a + row * lda + i) * clkit_load(x + i);
    }
  }
  if (overruns && i < length) {
    const Vector lanes = CLKIT_JOIN(convert_, CLKIT_WIDEN(T))(clkit_lane_numbers());
    CLKIT_UNROLL for (int row = 0; row < count; ++row) {
      if (i == 0) clkit_prefetch(a + (row + ROWS_AHEAD) * lda);  // the core may not do so for masked loads
      sums[row] += (lanes < (T)(length - i) ? clkit_load(a + row * lda + i) : 0) * rest_of_x;
    }
  }
  CLKIT_UNROLL for (int row = 0; row < count; ++row) {
    T sum = clkit_sum_lanes(sums[row]);
    for (ulong rest = i; rest < length && !overruns; ++rest) sum += a[row * lda + rest] * x[rest];
    update(y + row, sum, alpha, beta);
  }
}

kernel void dot_rows(Problem p, T alpha, T beta, global const T* restrict a, global const T* restrict x,
                     global T* restrict y) {
  const Slice slice = own_slice(p, 1);
  a += slice.a, x += slice.x, y += slice.y;
  ulong row = (ulong)get_group_id(0) * p.block;
  const ulong end = min(row + p.block, p.outputs);
  for (; slice.length <= FEW_IN_ROW && row + ROWS <= end; row += ROWS)
    dot_short_rows(a + row * p.lda, p.lda, x, slice.length, y + row, alpha, beta);
  const uint whole = slice.length / CLKIT_LANES * CLKIT_LANES;
  CLKIT_LANES_OF(T) rest;
  CLKIT_FOR_LANES(i) rest.lane[i] = whole + i < slice.length ? x[whole + i] : 0;
  // Only the last rows are too near to the end of the matrix to overrun.
  const ulong last_rows = whole == slice.length ? 0 : p.lda == 0 ? p.outputs : (CLKIT_LANES - 1) / p.lda + 1;
  for (; row + ROWS <= min(end, sub_sat(p.outputs, last_rows)); row += ROWS)
    dot_some_rows(ROWS, true, a + row * p.lda, p.lda, x, rest.all, slice.length, y + row, alpha, beta);
  for (; row < end; ++row)
    dot_some_rows(1, false, a + row * p.lda, p.lda, x, rest.all, slice.length, y + row, alpha, beta);
}

CLKIT_INLINE void add_some_rows(int count, global const T* a, ulong lda, global const T* x, int columns,
                                T* sums) {
  int i = 0;
  for (; i + CLKIT_LANES <= columns; i += CLKIT_LANES) {
    Vector sum = *(Vector*)(sums + i);
    CLKIT_UNROLL for (int row = 0; row < count; ++row) sum += clkit_load(a + row * lda + i) * x[row];
    *(Vector*)(sums + i) = sum;
  }
  for (; i < columns; ++i) {
    CLKIT_UNROLL for (int row = 0; row < count; ++row) sums[i] += a[row * lda + i] * x[row];
  }
}

CLKIT_INLINE void add_short_columns(global const T* a, ulong lda, global const T* x, uint rows, int columns,
                                    global T* y, T alpha, T beta, bool streams) {
  for (int i = 0; i < columns; i += CLKIT_LANES) {
    Vector sum = 0;
    for (uint row = 0; row < rows; ++row) sum += clkit_load(a + row * lda + i) * x[row];
    clkit_store_or_stream(beta == 0 ? alpha * sum : alpha * sum + beta * clkit_load(y + i), y + i, streams);
  }
  if (streams) clkit_finish_streaming();
}

kernel void add_rows(Problem p, T alpha, T beta, global const T* restrict a, global const T* restrict x,
                     global T* restrict y) {
  const Slice slice = own_slice(p, p.lda);
  a += slice.a, x += slice.x, y += slice.y;
  const ulong rows = slice.length, left = (ulong)get_group_id(0) * p.block;
  const int columns = min((ulong)p.block, p.outputs - left);
  if (rows <= FEW_IN_COLUMN && columns % CLKIT_LANES == 0) {
    const bool streams = beta == 0 && clkit_should_stream(y + left, p.outputs * sizeof(T), 0);
    add_short_columns(a + left, p.lda, x, rows, columns, y + left, alpha, beta, streams);
    return;
  }
  T sums[COLUMNS] __attribute__((aligned(sizeof(Vector))));
  for (int i = 0; i < columns; ++i) sums[i] = 0;

  ulong row = 0;
  for (; row + ROWS <= rows; row += ROWS)
    add_some_rows(ROWS, a + row * p.lda + left, p.lda, x + row, columns, sums);
  for (; ROWS > 3 && row + 3 <= rows; row += 3)
    add_some_rows(3, a + row * p.lda + left, p.lda, x + row, columns, sums);
  for (; row < rows; ++row) add_some_rows(1, a + row * p.lda + left, p.lda, x + row, columns, sums);
  for (int i = 0; i < columns; ++i) update(y + left + i, sums[i], alpha, beta);
}
