// The CPU shape: a work-item walks the rows of a large share.
// Example defines: T=float

#include <clkit/algo/spmv/spmv_share.h>

// Several sums, so that each addition need not wait for the one before.
#define CHAINS 4

CLKIT_INLINE T sparse_dot(global const uint* columns, global const T* values, global const T* x, size_t begin,
                          size_t end) {
  T sums[CHAINS] = {0};
  size_t i = begin;
  for (; i + CHAINS <= end; i += CHAINS) {
#pragma unroll
    for (int k = 0; k < CHAINS; ++k) sums[k] += values[i + k] * x[columns[i + k]];
  }
  for (; i < end; ++i) sums[0] += values[i] * x[columns[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

kernel void multiply(PRODUCT) {
  const Share share = shares[get_group_id(0)];
  ENTER_SHARE(share);
  if (share.rows == 0) piece_sums[get_group_id(0)] = sparse_dot(columns, values, x, 0, share.entries);
  for (uint row = 0; row < share.rows; ++row) {
    const uint begin = row_starts[row] - share.first_entry, end = row_starts[row + 1] - share.first_entry;
    update(y + row, sparse_dot(columns, values, x, begin, end), alpha, beta);
  }
}
