// What the spmv kernels share. The host has cut the matrix into tiles of about equal work. Dimension 1 of
// a launch counts the vectors of the batch.
#pragma once

// Some whole rows, or with `rows` 0 a segment of a long one.
typedef struct {
  uint first_row, first_entry, entries;
  ushort rows, longest_row;
} Tile;

typedef struct {
  uint row, first_segment, segments;
} LongRow;

// Where the arrays start in their buffers, and the elements from one vector of the batch to the next.
typedef struct {
  ulong row_starts, columns, values, x, y;
  ulong x_step, y_step, segment_step;
} Places;

// Where this group's tile, and its vectors, start.
CLKIT_INLINE Places at_tile(Places at, Tile tile) {
  at.row_starts += tile.first_row;
  at.columns += tile.first_entry;
  at.values += tile.first_entry;
  at.x += get_group_id(1) * at.x_step;
  at.y += get_group_id(1) * at.y_step + tile.first_row;
  return at;
}

CLKIT_INLINE void update(global T* y, T sum, T alpha, T beta) {
  *y = beta == 0 ? alpha * sum : alpha * sum + beta * *y;
}

// A long row that is one segment needs no joining.
CLKIT_INLINE void deliver_segment(T sum, global T* segment_sums, global T* y, Places at, T alpha, T beta) {
  if (get_group_id(0) < at.segment_step) {
    segment_sums[get_group_id(1) * at.segment_step + get_group_id(0)] = sum;
  } else {
    update(y, sum, alpha, beta);
  }
}

CLKIT_INLINE void join_row(LongRow row, volatile global const T* segment_sums, global T* y, T alpha, T beta) {
  T sum = 0;
#pragma unroll 8
  for (uint i = 0; i < row.segments; ++i) sum += segment_sums[row.first_segment + i];
  update(y + row.row, sum, alpha, beta);
}

kernel void join_segments(global const LongRow* long_rows, uint count, global const T* segment_sums,
                          global T* y, Places at, T alpha, T beta) {
  const size_t vector = get_global_id(1);
  if (get_global_id(0) < count)
    join_row(long_rows[get_global_id(0)], segment_sums + vector * at.segment_step,
             y + at.y + vector * at.y_step, alpha, beta);
}
