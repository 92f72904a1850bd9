// A work-item inverts RUN small matrices, each in private memory. On a CPU that is the first-level
// cache, and a row is a few vectors.
//
// Example defines: T=float DOUBLE=0 SIZE=32 GROUP=1 RUN=16

#include <clkit/algo/invert/small.h>

#if SIZE >= 16
#define LANES 16
#else
#define LANES SIZE
#endif

typedef CLKIT_JOIN(T, LANES) Vector;
typedef union {
  Vector vectors[SIZE / LANES];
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
    for (uint v = 0; v < SIZE / LANES; ++v) {
      work[row].vectors[v] = work[row].vectors[v] * kept.vectors[v] + factor * pivot_row.vectors[v];
    }
  }
  work[step] = pivot_row;
}

CLKIT_INLINE uint invert_one(uint n, global const T* a, global T* inverse, global T* pivots) {
  Row work[SIZE], largest = {{0}}, sums = {{0}};
  uint unused[SIZE], columns[SIZE];
  for (uint i = 0; i < SIZE; ++i) unused[i] = i < n ? ~0u : 0;
  for (size_t row = 0; row < n; ++row) {
    for (size_t i = 0; i < SIZE; ++i) work[row].elements[i] = i < n ? a[row * n + i] : 0;
    for (uint v = 0; v < SIZE / LANES; ++v) {
      const Vector magnitudes = fabs(work[row].vectors[v]);
      largest.vectors[v] = magnitudes > largest.vectors[v] ? magnitudes : largest.vectors[v];
    }
  }

  for (uint step = 0; step < n; ++step) {
    const uint column = columns[step] = choose_column(&work[step], unused);
    unused[column] = 0;
    pivots[step] = work[step].elements[column];
    eliminate(work, n, step, column);
  }

  for (uint row = 0; row < n; ++row) {
    for (size_t i = 0; i < n; ++i) inverse[(size_t)columns[row] * n + i] = work[row].elements[columns[i]];
    for (uint v = 0; v < SIZE / LANES; ++v) sums.vectors[v] += fabs(work[row].vectors[v]);
  }
  T largest_element = 0, sum = 0;
  for (uint i = 0; i < n; ++i)
    largest_element = max(largest_element, largest.elements[i]), sum += sums.elements[i];
  return is_suspect(largest_element, sum);
}

kernel CLKIT_GROUP(GROUP, 1) void invert_small(SMALL_PARAMETERS) {
  const ulong first = get_global_id(0) * RUN;
  for (ulong matrix = first; matrix < min(first + RUN, matrices); ++matrix) {
    status[status_offset + matrix] = invert_one(
        n, a + a_offset + matrix * n * n, inverse + inverse_offset + matrix * n * n, pivots + matrix * n);
  }
}
