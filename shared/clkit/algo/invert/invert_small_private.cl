// A work-item inverts RUN small matrices, each in private memory. On a CPU that is the first-level
// cache, and a row is a few vectors.
//
// Interface: 2
// Example defines: T=float SIZE=32 GROUP=1 RUN=16

#if SIZE >= 16
#define CLKIT_LANES 16
#else
#define CLKIT_LANES SIZE
#endif

#include <clkit/algo/invert/pivoting.h>
#include <clkit/cl/lanes.h>

#define VECTORS (SIZE / CLKIT_LANES)

typedef CLKIT_WIDEN(T) Vector;
typedef union {
  Vector vectors[VECTORS];
  T elements[SIZE];
} Row;

CLKIT_INLINE uint choose_column(const Row* row, const uint* unused) {
  uint key = 0;
  for (uint column = 0; column < SIZE; ++column) {
    key = max(key, pivot_key(row->elements[column], column, SIZE) & unused[column]);
  }
  return key % SIZE;
}

CLKIT_INLINE void eliminate(Row* work, uint n, uint step, uint column) {
  const T scale = -1 / work[step].elements[column];
  Row pivot_row = work[step], kept;  // kept is 0 in the pivot column, and 1 elsewhere
  for (uint i = 0; i < SIZE; ++i) {
    pivot_row.elements[i] = i == column ? -scale : pivot_row.elements[i] * scale;
    kept.elements[i] = i != column;
  }
  for (uint row = 0; row < n; ++row) {
    const T factor = work[row].elements[column];
#pragma unroll
    for (uint v = 0; v < VECTORS; ++v) {
      work[row].vectors[v] = work[row].vectors[v] * kept.vectors[v] + factor * pivot_row.vectors[v];
    }
  }
  work[step] = pivot_row;
}

CLKIT_INLINE uint invert_one(uint n, global const T* a, size_t a_row, global T* inverse, size_t inverse_row,
                             global T* pivots) {
  Row work[SIZE];
  Vector largest = 0, sums = 0;
  T largest_pivot = 0;
  uint unused[SIZE], columns[SIZE];
  for (uint i = 0; i < SIZE; ++i) unused[i] = i < n ? ~0u : 0;
  for (size_t row = 0; row < n; ++row) {
    for (size_t i = 0; i < SIZE; ++i) work[row].elements[i] = i < n ? a[row * a_row + i] : 0;
    for (uint v = 0; v < VECTORS; ++v) {
      const Vector magnitudes = fabs(work[row].vectors[v]);
      largest = magnitudes > largest ? magnitudes : largest;
    }
  }

  for (uint step = 0; step < n; ++step) {
    const uint column = columns[step] = choose_column(&work[step], unused);
    unused[column] = 0;
    pivots[step] = work[step].elements[column];
    largest_pivot = max(largest_pivot, fabs(work[step].elements[column]));
    eliminate(work, n, step, column);
  }

  for (uint row = 0; row < n; ++row) {
    for (size_t i = 0; i < n; ++i) inverse[columns[row] * inverse_row + i] = work[row].elements[columns[i]];
    for (uint v = 0; v < VECTORS; ++v) sums += fabs(work[row].vectors[v]);
  }
  return is_suspect(n, max(largest_pivot, clkit_max_lanes(largest)), clkit_sum_lanes(sums));
}

kernel CLKIT_GROUP(GROUP, 1) void invert_small(uint n, ulong matrices, global const T* restrict a, Places in,
                                               global T* restrict inverse, Places out, global uint* status,
                                               ulong status_offset, global T* pivots) {
  const ulong first = get_global_id(0) * RUN;
  for (ulong matrix = first; matrix < min(first + RUN, matrices); ++matrix) {
    status[status_offset + matrix] =
        invert_one(n, a + place_of(in, matrix, 0), in.row, inverse + place_of(out, matrix, 0), out.row,
                   pivots + matrix * n);
  }
}
