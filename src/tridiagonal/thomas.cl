// Gaussian elimination, one work-item to a system (Thomas, 1949). With CLKIT_LANES, each lane has one.
//
// Example defines: CLKIT_LANES=4

#include <clkit/cl/lanes.h>

// The systems of `interleave` work-items are stored together, row by row. With 1, each system is contiguous.
kernel void thomas(global const floatn* restrict a, global const floatn* restrict b,
                   global const floatn* restrict c, global const floatn* restrict d,
                   global floatn* restrict x, global floatn* restrict scratch, uint length, uint items,
                   uint interleave) {
  const uint item = get_global_id(0);
  if (item >= items) return;
  size_t i = (size_t)(item - item % interleave) * length + item % interleave;

  // Going down, each row becomes x[row] + upper * x[row + 1] = right.
  floatn upper = 0, right = 0;
  for (uint row = 0; row < length; ++row, i += interleave) {
    const floatn scale = 1 / (b[i] - a[i] * upper);
    scratch[i] = upper = c[i] * scale;
    x[i] = right = (d[i] - a[i] * right) * scale;
  }

  floatn below = 0;
  for (uint row = 0; row < length; ++row) {
    i -= interleave;
    x[i] = below = x[i] - scratch[i] * below;
  }
}
