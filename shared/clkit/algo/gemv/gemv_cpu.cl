// The CPU shape. A work-item streams ROWS rows of a at once, which share each load of x, or each update of
// up to COLUMNS sums.
// Example defines: T=float WIDTH=16 ROWS=4 COLUMNS=4096
// Example defines: T=double WIDTH=2 ROWS=8 COLUMNS=1024

#include <clkit/algo/gemv/gemv_product.h>

CLKIT_INLINE void dot_some_rows(int count, global const T* a, ulong lda, global const T* x, ulong length,
                                global T* y, T alpha, T beta) {
  Lanes sums[ROWS] = {0};
  ulong i = 0;
  for (; i + WIDTH <= length; i += WIDTH) {
    UNROLL_FULLY
    for (int row = 0; row < count; ++row) sums[row] += load_lanes(a + row * lda + i) * load_lanes(x + i);
  }
  UNROLL_FULLY
  for (int row = 0; row < count; ++row) {
    T sum = i > 0 ? sum_of_lanes(sums[row]) : 0;
    for (ulong rest = i; rest < length; ++rest) sum += a[row * lda + rest] * x[rest];
    update(y + row, sum, alpha, beta);
  }
}

kernel void dot_rows(PRODUCT) {
  const ulong length = ENTER_PART(1);
  ulong row = (ulong)get_group_id(0) * block;
  const ulong end = min(row + block, outputs);
  for (; row + ROWS <= end; row += ROWS)
    dot_some_rows(ROWS, a + row * lda, lda, x, length, y + row, alpha, beta);
  for (; row < end; ++row) dot_some_rows(1, a + row * lda, lda, x, length, y + row, alpha, beta);
}

CLKIT_INLINE void add_some_rows(int count, global const T* a, ulong lda, global const T* x, int columns,
                                T* sums) {
  int i = 0;
  for (; i + WIDTH <= columns; i += WIDTH) {
    Lanes sum = *(Lanes*)(sums + i);
    UNROLL_FULLY
    for (int row = 0; row < count; ++row) sum += load_lanes(a + row * lda + i) * x[row];
    *(Lanes*)(sums + i) = sum;
  }
  for (; i < columns; ++i) {
    UNROLL_FULLY
    for (int row = 0; row < count; ++row) sums[i] += a[row * lda + i] * x[row];
  }
}

kernel void add_rows(PRODUCT) {
  const ulong rows = ENTER_PART(lda), left = (ulong)get_group_id(0) * block;
  const int columns = min((ulong)block, outputs - left);
  T sums[COLUMNS] __attribute__((aligned(sizeof(Lanes))));
  for (int i = 0; i < columns; ++i) sums[i] = 0;

  ulong row = 0;
  for (; row + ROWS <= rows; row += ROWS)
    add_some_rows(ROWS, a + row * lda + left, lda, x + row, columns, sums);
  for (; row < rows; ++row) add_some_rows(1, a + row * lda + left, lda, x + row, columns, sums);
  for (int i = 0; i < columns; ++i) update(y + left + i, sums[i], alpha, beta);
}
