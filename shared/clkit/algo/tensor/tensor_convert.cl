// Moves matrices between their STORED form and dense scratch memory of float or double. For every
// device. Each work-item takes a run of up to RUN elements of one row.
//
// Example defines: STORED=HALF GROUP=64 RUN=8
// Example defines: STORED=BFLOAT16 GROUP=64 RUN=8
// Example defines: STORED=FLOAT GROUP=1 RUN=4096
// Example defines: STORED=DOUBLE GROUP=64 RUN=8

#include <clkit/cl/bfloat16.h>

#include "formats.h"

#if STORED == DOUBLE
#define REAL double
#else
#define REAL float
#endif
#define REAL8 CLKIT_JOIN(REAL, 8)

#if STORED == HALF
#define ELEMENT half
CLKIT_INLINE float load(global const half* from) { return vload_half(0, from); }
CLKIT_INLINE float8 load8(global const half* from) { return vload_half8(0, from); }
CLKIT_INLINE void store(float value, global half* to) { vstore_half_rte(value, 0, to); }
CLKIT_INLINE void store8(float8 values, global half* to) { vstore_half8_rte(values, 0, to); }
#elif STORED == BFLOAT16
#define ELEMENT ushort
CLKIT_INLINE float load(global const ushort* from) { return clkit_from_bfloat16(*from); }
CLKIT_INLINE float8 load8(global const ushort* from) { return clkit_from_bfloat16x8(vload8(0, from)); }
CLKIT_INLINE void store(float value, global ushort* to) { *to = clkit_to_bfloat16(value); }
CLKIT_INLINE void store8(float8 values, global ushort* to) { vstore8(clkit_to_bfloat16x8(values), 0, to); }
#else
#define ELEMENT REAL
CLKIT_INLINE REAL load(global const REAL* from) { return *from; }
CLKIT_INLINE REAL8 load8(global const REAL* from) { return vload8(0, from); }
CLKIT_INLINE void store(REAL value, global REAL* to) { *to = value; }
CLKIT_INLINE void store8(REAL8 values, global REAL* to) { vstore8(values, 0, to); }
#endif

typedef struct {
  uint matrix, row, column, length;  // the length is 0 for a work-item beyond the last matrix
} Run;

CLKIT_INLINE Run own_run(uint rows, uint columns, uint matrices) {
  const uint item = get_global_id(0), runs = (columns + RUN - 1) / RUN;
  const uint line = item / runs, matrix = line / rows, column = item % runs * RUN;
  return (Run){matrix, line % rows, column, matrix < matrices ? min((uint)RUN, columns - column) : 0};
}

CLKIT_GROUP(GROUP, 1)
kernel void widen(uint rows, uint columns, uint matrices, global const ELEMENT* from, ulong offset,
                  ulong leading, ulong stride, global REAL* to) {
  const Run run = own_run(rows, columns, matrices);
  from += offset + run.matrix * stride + run.row * leading + run.column;
  to += (ulong)(run.matrix * rows + run.row) * columns + run.column;
  uint i = 0;
  for (; i + 8 <= run.length; i += 8) vstore8(load8(from + i), 0, to + i);
  for (; i < run.length; ++i) to[i] = load(from + i);
}

// c = alpha * (the sum of `slices` matrices that follow each other) + beta * c, rounded once.
CLKIT_GROUP(GROUP, 1)
kernel void finish(uint rows, uint columns, uint matrices, global ELEMENT* c, ulong offset, ulong leading,
                   ulong stride, global const REAL* parts, uint slices, REAL alpha, REAL beta) {
  const Run run = own_run(rows, columns, matrices);
  const ulong slice = (ulong)rows * columns;
  c += offset + run.matrix * stride + run.row * leading + run.column;
  parts += slice * slices * run.matrix + (ulong)run.row * columns + run.column;
  uint i = 0;
  for (; i + 8 <= run.length; i += 8) {
    REAL8 sum = vload8(0, parts + i);
    for (uint s = 1; s < slices; ++s) sum += vload8(0, parts + s * slice + i);
    store8(beta == 0 ? alpha * sum : alpha * sum + beta * load8(c + i), c + i);
  }
  for (; i < run.length; ++i) {
    REAL sum = parts[i];
#pragma unroll 8
    for (uint s = 1; s < slices; ++s) sum += parts[s * slice + i];
    store(beta == 0 ? alpha * sum : alpha * sum + beta * load(c + i), c + i);
  }
}
