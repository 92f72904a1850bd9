#pragma once

#include <clkit/algo/invert/pivoting.h>

// Other rows get the column operations of `steps` finished rows by a product: their own elements in the
// pivot columns, which this moves to `factors`, times the finished rows.
// Dimension 1 counts matrices, and dimension 2 rows.
kernel CLKIT_GROUP(UPDATE_GROUP, 1) void take_factors(uint n, uint first_row, uint first_step, uint steps,
                                                      global T* work, global const uint* column_of_step,
                                                      global T* factors, Places places) {
  const size_t matrix = get_global_id(1), row = get_global_id(2), first = get_global_id(0) * SPAN;
  work += (matrix * n + first_row + row) * n;
  factors += place_of(places, matrix, row);
  for (size_t step = first; step < min(first + SPAN, (size_t)steps); ++step) {
    global T* element = work + column_of_step[matrix * n + first_step + step];
    factors[step] = *element;
    *element = 0;
  }
}
