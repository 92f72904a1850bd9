// The wave equation, by differences of second order in time and eighth order in space:
//
//   next = 2 now - previous + courant2 * laplacian(now)
//
// `courant2` is the square of the distance, in cells, that the wave goes in a step. A border of zeros lies
// around the cube, so no kernel tests for an edge. The rows' padding has no speed, and stays 0 too.
//
// Example defines: CLKIT_LANES=4 RUN=32
// Example defines: CLKIT_LANES=16 RUN=32 CLKIT_CPU=1
#include <clkit/cl/cpu.h>
#include <clkit/cl/lanes.h>

#define RADIUS 4

constant float weights[RADIUS + 1] = {3 * -205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560};

typedef struct {
  int side;
  int row, plane;  // the distances between neighbours along y and z
  int origin;      // where the cell (0, 0, 0) is
} Grid;

CLKIT_INLINE size_t index_of(Grid grid, int x, int y, int z) {
  return (size_t)z * grid.plane + (grid.origin + y * grid.row + x);
}

// A work-item for each cell loads all 25 values of its stencil.
kernel void step_cells(global const float* previous, global const float* now, global const float* courant2,
                       global float* next, Grid grid) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= grid.side || y >= grid.side || z >= grid.side) return;
  const size_t i = index_of(grid, x, y, z);
  global const float* cell = now + i;

  float laplacian = weights[0] * cell[0];
#pragma unroll
  for (int k = 1; k <= RADIUS; ++k) {
    laplacian += weights[k] * (cell[-k] + cell[k] + cell[-k * grid.row] + cell[k * grid.row] +
                               cell[-k * grid.plane] + cell[k * grid.plane]);
  }
  next[i] = 2 * cell[0] - previous[i] + courant2[i] * laplacian;
}

CLKIT_INLINE floatn load(global const float* aligned) { return *(global const floatn*)aligned; }

// For each lane, the sum of the two cells that lie k to its left and right.
CLKIT_INLINE floatn beside(global const float* cells, int k) {
#if CLKIT_CPU
  return CLKIT_UNALIGNED(floatn, global, cells - k) + CLKIT_UNALIGNED(floatn, global, cells + k);
#else
  // A GPU loads only aligned vectors whole. These three are the same for every k, and are loaded once.
  const FloatLanes parts[3] = {{load(cells - CLKIT_LANES)}, {load(cells)}, {load(cells + CLKIT_LANES)}};
  FloatLanes sums;
#pragma unroll
  for (int lane = 0; lane < CLKIT_LANES; ++lane) {
    const int left = CLKIT_LANES + lane - k, right = CLKIT_LANES + lane + k;
    sums.lane[lane] = parts[left / CLKIT_LANES].lane[left % CLKIT_LANES] +
                      parts[right / CLKIT_LANES].lane[right % CLKIT_LANES];
  }
  return sums.all;
#endif
}

// A work-item marches a vector of cells through RUN planes, and keeps the nine values along z in
// registers (Micikevicius, 2009). Those along x and y are its neighbours' too, and come from the cache.
kernel void step_columns(global const float* restrict previous, global const float* restrict now,
                         global const float* restrict courant2, global float* restrict next, Grid grid) {
  const int x = get_global_id(0) * CLKIT_LANES, y = get_global_id(1), first = get_global_id(2) * RUN;
  if (x >= grid.side || y >= grid.side || first >= grid.side) return;
  size_t i = index_of(grid, x, y, first);

  floatn column[2 * RADIUS + 1];
#pragma unroll
  for (int k = 0; k < 2 * RADIUS; ++k) column[k + 1] = load(now + i + (k - RADIUS) * grid.plane);

  for (int z = first; z < min(first + RUN, grid.side); ++z, i += grid.plane) {
    global const float* cells = now + i;
#pragma unroll
    for (int k = 0; k < 2 * RADIUS; ++k) column[k] = column[k + 1];
    column[2 * RADIUS] = load(cells + RADIUS * grid.plane);

    floatn laplacian = weights[0] * column[RADIUS];
#pragma unroll
    for (int k = 1; k <= RADIUS; ++k) {
      laplacian += weights[k] * (beside(cells, k) + load(cells - k * grid.row) + load(cells + k * grid.row) +
                                 column[RADIUS - k] + column[RADIUS + k]);
    }
    *(global floatn*)(next + i) = 2 * column[RADIUS] - load(previous + i) + load(courant2 + i) * laplacian;
  }
}
