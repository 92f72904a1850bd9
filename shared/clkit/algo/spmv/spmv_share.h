// What the spmv kernels share. The host has dealt the matrix out in shares of about equal work.
#pragma once

// Some whole rows, or with `rows` 0 a piece of a long one.
typedef struct {
  uint first_row, first_entry, entries;
  ushort rows, longest_row;
} Share;

typedef struct {
  uint row, first_share, shares;
} LongRow;

// The parameters of `multiply`.
#define PRODUCT                                                                                       \
  global const Share *restrict shares, global const uint *restrict row_starts, ulong starts_offset,   \
      global const uint *restrict columns, ulong columns_offset, global const T *restrict values,     \
      ulong values_offset, global const T *restrict x, ulong x_offset, global T *restrict piece_sums, \
      global T *restrict y, ulong y_offset, T alpha, T beta

// Moves its pointers to a share.
#define ENTER_SHARE(share)                                                                            \
  (row_starts += starts_offset + (share).first_row, y += y_offset + (share).first_row, x += x_offset, \
   columns += columns_offset + (share).first_entry, values += values_offset + (share).first_entry)

CLKIT_INLINE void update(global T* y, T sum, T alpha, T beta) {
  *y = beta == 0 ? alpha * sum : alpha * sum + beta * *y;
}

kernel void join_pieces(global const LongRow* long_rows, uint count, global const T* piece_sums, global T* y,
                        ulong y_offset, T alpha, T beta) {
  if (get_global_id(0) >= count) return;
  const LongRow row = long_rows[get_global_id(0)];
  T sum = 0;
  for (uint i = 0; i < row.shares; ++i) sum += piece_sums[row.first_share + i];
  update(y + y_offset + row.row, sum, alpha, beta);
}

kernel void find_bad_column(global const uint* columns, ulong offset, uint entries, ulong column_count,
                            global uint* first_bad) {
  const size_t i = get_global_id(0);
  if (i < entries && columns[offset + i] >= column_count) atomic_min(first_bad, (uint)i);
}
