// Solves the smallest nodes. Where a band goes on past one, it is torn. A symmetric one loses the element
// beside the cut from both diagonal elements there. A bidiagonal one leaves its last row to the parent, so
// that slot ends with a singular value of 0, and the node's null vector.
// Interface: 1
// Example defines: T=float GROUP=32 LEAF=32 SYMMETRIC=1
// Example defines: T=double GROUP=1 LEAF=32 SYMMETRIC=0

#include <clkit/algo/linear/sweeps.h>

kernel CLKIT_GROUP(GROUP, 1) void solve_leaves(Level level, global const T* bands, global T* values,
                                               global T* vectors) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Band band;
  const uint size = level.size;
  const size_t start = get_group_id(0) * size;
  const bool is_torn = start % level.padded + size < level.n;
  bands += 2 * start;

  FOR_OWN(i, 0, size) {
    T element = bands[2 * i];
    if (SYMMETRIC ? i == 0 && start % level.padded > 0 : false) element -= fabs(bands[-1]);
    if (i == size - 1 && is_torn) element = SYMMETRIC ? element - fabs(bands[2 * i + 1]) : 0;
    band.diagonal[i] = element, band.beside[i] = bands[2 * i + 1];
  }
  start_vectors(&band);
  diagonalize(&band, size, scratch);

  FOR_OWN(i, 0, size) {
    values[start + i] = band.diagonal[i];
    for (uint side = 0; side < SIDES; ++side) {
      for (uint j = 0; j < size; ++j)
        vectors[vector_at(level, side, j) + start + i] = band.vectors[side][j][i];
    }
  }
}
