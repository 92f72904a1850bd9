// c = a + b on a CPU, in any layout. A work-item takes RUN elements in a row, so that its core
// streams through memory.
//
// Example defines: T=float GROUP=1 RUN=65536 TILE=64

#include <clkit/algo/add/grid.h>
#include <clkit/algo/add/tiles_in_registers.h>

// A result larger than this would only push the inputs out of the caches.
#define STREAMING_BYTES (16 << 20)

typedef CLKIT_JOIN(T, 16) Vector;
// A vector at any element's address. Some drivers do vload piece by piece.
typedef struct __attribute__((packed)) {
  Vector value;
} Unaligned;

CLKIT_INLINE Vector load(global const T* first, ulong stride) {
  return stride == 0 ? (Vector)*first : ((global const Unaligned*)first)->value;
}

// A streaming store does not read the line that it overwrites, which saves a quarter of the traffic.
CLKIT_INLINE void store_streaming(global Vector* to, Vector value) {
#if defined(__x86_64__) && defined(__clang__)
  __builtin_nontemporal_store(value, to);
#else
  *to = value;
#endif
}

CLKIT_INLINE void add_row(Place at, const ulong* strides, size_t count, bool streaming) {
  size_t i = 0;
  if (strides[A] <= 1 && strides[B] <= 1 && strides[C] == 1) {
    for (; i < count && (size_t)(at.c + i) % sizeof(Vector) != 0; ++i) {
      at.c[i] = at.a[i * strides[A]] + at.b[i * strides[B]];
    }
#define SUM_AT(i) (load(at.a + (i) * strides[A], strides[A]) + load(at.b + (i) * strides[B], strides[B]))
    for (; streaming && i + 16 <= count; i += 16) store_streaming((global Vector*)(at.c + i), SUM_AT(i));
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
  mem_fence(CLK_GLOBAL_MEM_FENCE);  // streaming stores are not ordered with the others
}
