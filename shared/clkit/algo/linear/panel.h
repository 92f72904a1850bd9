// A group's panel of columns: a copy in HELD bytes of local memory or, if that is 0, the matrix itself.
//
// A band of columns takes one launch for each of its panels. In it every later panel takes in the one that
// was finished last, and the next is factored. So the chain of steps never waits for the rest of the band.
#pragma once

#include <clkit/algo/linear/common.h>

#if HELD
typedef uint Offset;
#define IN_PANEL local
#define DECLARE_ROOM(name) local T name[HELD / sizeof(T)]
#else
typedef size_t Offset;
#define IN_PANEL global
#define DECLARE_ROOM(name) local T* const name = 0
#endif

typedef struct {
  IN_PANEL T* elements;
  Offset step;
  Index rows, columns;
} Panel;

CLKIT_INLINE IN_PANEL T* column_of(Panel panel, Index column) { return panel.elements + column * panel.step; }

CLKIT_INLINE Panel hold(global T* first, size_t step, uint rows, uint columns, local T* room) {
#if HELD
  const Panel panel = {room, rows | 1, rows, columns};
  FOR_OWN(i, 0, rows) {
#pragma unroll 8
    for (uint j = 0; j < columns; ++j) column_of(panel, j)[i] = first[j * step + i];
  }
  return panel;
#else
  (void)room;
  return (Panel){first, step, rows, columns};
#endif
}

CLKIT_INLINE void put_back(Panel panel, global T* first, size_t step) {
  FOR_OWN(i, 0, HELD ? panel.rows : 0) {
    for (uint j = 0; j < panel.columns; ++j) first[j * step + i] = column_of(panel, j)[i];
  }
}
