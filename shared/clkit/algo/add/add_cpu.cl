// c = a + b on a CPU, in any layout. A work-item takes RUN elements in a row, so that its core
// streams through memory.
//
// Example defines: T=float GROUP=1 RUN=65536 TILE=64

#include <clkit/algo/add/grid.h>
#include <clkit/cl/cpu.h>

// A result larger than this would only push the inputs out of the caches.
#define STREAMING_BYTES (16 << 20)

typedef CLKIT_JOIN(T, 16) Vector;

CLKIT_INLINE Vector load(global const T* first, ulong stride) {
  return stride == 0 ? (Vector)*first : CLKIT_UNALIGNED(Vector, global, first);
}

CLKIT_INLINE void add_row(Place at, const ulong* strides, size_t count, bool streaming) {
  size_t i = 0;
  if (strides[A] <= 1 && strides[B] <= 1 && strides[C] == 1) {
    for (; i < count && (size_t)(at.c + i) % sizeof(Vector) != 0; ++i) {
      at.c[i] = at.a[i * strides[A]] + at.b[i * strides[B]];
    }
#define SUM_AT(i) (load(at.a + (i)*strides[A], strides[A]) + load(at.b + (i)*strides[B], strides[B]))
    for (; streaming && i + 16 <= count; i += 16)
      CLKIT_STORE_STREAMING((global Vector*)(at.c + i), SUM_AT(i));
    for (; i + 16 <= count; i += 16) *(global Vector*)(at.c + i) = SUM_AT(i);
  }
  for (; i < count; ++i) at.c[i * strides[C]] = at.a[i * strides[A]] + at.b[i * strides[B]];
}

kernel CLKIT_GROUP(GROUP, 1) void add_rows(global const T* a, global const T* b, global T* c, Grid grid) {
  const bool streaming = grid.count > STREAMING_BYTES / sizeof(T);
  const uint first = get_global_id(0) * RUN, end = min(first + RUN, grid.count);
  for (uint number = first; number < end;) {
    const Place place = locate(a, b, c, &grid, number);
    const uint count = min(end - number, grid.columns - place.column);
    add_row(place, grid.column_strides, count, streaming);
    number += count;
  }
  clkit_finish_streaming();
}

// A tile of b is read along its own rows and turned on the stack, where the first-level cache holds it.
kernel CLKIT_GROUP(GROUP, 1) void add_tiles(global const T* a, global const T* b, global T* c, Grid grid) {
  const Place tile = locate(a, b, c, &grid, get_global_id(0));
  const Place next = locate(a, b, c, &grid, min((uint)get_global_id(0) + 1, grid.count - 1));
  const uint rows = min((uint)TILE, grid.rows - tile.row * TILE);
  const uint columns = min((uint)TILE, grid.columns - tile.column * TILE);
  const uint line = CLKIT_CACHE_LINE / sizeof(T);

  // The hardware does not foresee short runs that lie far apart, so ask for them.
  T turned[TILE][TILE];
  for (size_t column = 0; column < columns; ++column) {
    for (uint i = 0; i < TILE; i += line) clkit_prefetch(tile.a + AT(A, column, i));
    for (size_t row = 0; row < rows; ++row) turned[row][column] = tile.b[AT(B, 0, column) + row];
  }

  const bool contiguous = grid.column_strides[A] <= 1 && grid.column_strides[C] == 1;
  const bool large = (ulong)grid.count * TILE * TILE > STREAMING_BYTES / sizeof(T);
  for (size_t row = 0; row < rows; ++row) {
    for (uint i = 0; i < TILE; i += line) clkit_prefetch(next.b + AT(B, i, row));
    global T* out = tile.c + AT(C, row, 0);
    size_t column = 0;
    for (; contiguous && column + 16 <= columns; column += 16) {
      const Vector sum = load(tile.a + AT(A, row, column), grid.column_strides[A]) +
                         CLKIT_UNALIGNED(Vector, private, &turned[row][column]);
      if (large && (size_t)out % sizeof(Vector) == 0) {
        CLKIT_STORE_STREAMING((global Vector*)(out + column), sum);
      } else {
        CLKIT_UNALIGNED(Vector, global, out + column) = sum;
      }
    }
    for (; column < columns; ++column)
      out[AT(C, 0, column)] = tile.a[AT(A, row, column)] + turned[row][column];
  }
  clkit_finish_streaming();
}
