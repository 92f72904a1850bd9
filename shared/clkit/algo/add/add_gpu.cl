// c = a + b on a GPU, in any layout. Neighbouring work-items always touch neighbouring addresses.
//
// Example defines: T=float WIDTH=4 GROUP=256 RUN=1 TILE=64 STAGED=1
// Example defines: T=uint WIDTH=1 GROUP=64 RUN=2 TILE=4 STAGED=0

#include <clkit/algo/add/grid.h>

#if WIDTH == 1
typedef T Vector;
#else
typedef CLKIT_JOIN(T, WIDTH) Vector;
#endif

// A stride of 0 repeats one element.
CLKIT_INLINE Vector load(global const T* first, ulong stride) {
  return stride == 0 ? (Vector)*first : *(global const Vector*)first;
}

kernel CLKIT_GROUP(GROUP, 1) void add_rows(global const T* a, global const T* b, global T* c, Grid grid) {
  const uint first = get_group_id(0) * GROUP * RUN + get_local_id(0);
  Vector sums[RUN];
  global Vector* destinations[RUN];
  // Every read goes out before the first write, which the compiler must assume could change a or b.
#pragma unroll
  for (uint i = 0; i < RUN; ++i) {
    const Place place = locate(a, b, c, &grid, min(first + i * GROUP, grid.count - 1));
    destinations[i] = (global Vector*)place.c;
    if (first + i * GROUP >= grid.count) continue;
    sums[i] = load(place.a, grid.column_strides[A]) + load(place.b, grid.column_strides[B]);
  }
#pragma unroll
  for (uint i = 0; i < RUN; ++i) {
    if (first + i * GROUP < grid.count) *destinations[i] = sums[i];
  }
}

#if STAGED

#define LANES (TILE / WIDTH)
#define PASSES (TILE * LANES / GROUP)

typedef union {
  Vector vector;
  T elements[WIDTH];
} Parts;

// b is read down the columns and c is written along the rows. The tile turns in local memory,
// where the odd pitch spreads a column over all the banks.
kernel CLKIT_GROUP(GROUP, 1) void add_tiles(global const T* a, global const T* b, global T* c, Grid grid) {
  local T turned[TILE][TILE + 1];
  const Place tile = locate(a, b, c, &grid, get_group_id(0));
  const uint rows = grid.rows - tile.row * TILE, columns = grid.columns - tile.column * TILE;
  const bool a_runs_down = grid.row_strides[A] == 1;

  Vector from_a[PASSES];
  Parts from_b[PASSES];
#pragma unroll
  for (uint pass = 0; pass < PASSES; ++pass) {
    const uint id = pass * GROUP + get_local_id(0), line = id / LANES, along = id % LANES * WIDTH;
    const bool inside_down = along < rows && line < columns, inside_across = line < rows && along < columns;
    from_a[pass] = from_b[pass].vector = 0;
    if (inside_down) from_b[pass].vector = load(tile.b + AT(B, 0, line) + along, 1);
    if (a_runs_down && inside_down) from_a[pass] = load(tile.a + AT(A, 0, line) + along, 1);
    if (!a_runs_down && inside_across) from_a[pass] = load(tile.a + AT(A, line, along), grid.column_strides[A]);
  }
#pragma unroll
  for (uint pass = 0; pass < PASSES; ++pass) {
    const uint id = pass * GROUP + get_local_id(0), column = id / LANES, top = id % LANES * WIDTH;
    if (a_runs_down) from_b[pass].vector += from_a[pass];
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) turned[top + i][column] = from_b[pass].elements[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint pass = 0; pass < PASSES; ++pass) {
    const uint id = pass * GROUP + get_local_id(0), row = id / LANES, left = id % LANES * WIDTH;
    Parts sum;
#pragma unroll
    for (uint i = 0; i < WIDTH; ++i) sum.elements[i] = turned[row][left + i];
    if (!a_runs_down) sum.vector += from_a[pass];
    if (row < rows && left < columns) *(global Vector*)(tile.c + AT(C, row, left)) = sum.vector;
  }
}

#else
#include <clkit/algo/add/tiles_in_registers.h>
#endif
