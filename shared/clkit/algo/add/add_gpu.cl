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
    if (!a_runs_down && inside_across)
      from_a[pass] = load(tile.a + AT(A, line, along), grid.column_strides[A]);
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

typedef CLKIT_JOIN(T, 4) Four;

CLKIT_INLINE Four load_four(global const T* first, ulong stride) {
  return stride == 1 ? vload4(0, first)
                     : (Four)(first[0], first[stride], first[2 * stride], first[3 * stride]);
}

// Mali's local memory is no faster than its caches, so a work-item turns a tile of 4 x 4 in registers.
kernel CLKIT_GROUP(GROUP, 1) void add_tiles(global const T* a, global const T* b, global T* c, Grid grid) {
  if (get_global_id(0) >= grid.count) return;
  const Place tile = locate(a, b, c, &grid, get_global_id(0));
  const uint rows = min((uint)TILE, grid.rows - tile.row * TILE);
  const uint columns = min((uint)TILE, grid.columns - tile.column * TILE);

  if (rows == 4 && columns == 4 && grid.column_strides[C] == 1) {
    const Four p = vload4(0, tile.b), q = vload4(0, tile.b + AT(B, 0, 1));
    const Four r = vload4(0, tile.b + AT(B, 0, 2)), s = vload4(0, tile.b + AT(B, 0, 3));
    const Four across[4] = {(Four)(p.x, q.x, r.x, s.x), (Four)(p.y, q.y, r.y, s.y),
                            (Four)(p.z, q.z, r.z, s.z), (Four)(p.w, q.w, r.w, s.w)};
#pragma unroll
    for (uint row = 0; row < 4; ++row) {
      vstore4(load_four(tile.a + AT(A, row, 0), grid.column_strides[A]) + across[row], 0,
              tile.c + AT(C, row, 0));
    }
    return;
  }
  for (uint i = 0; i < rows * columns; ++i) {
    const uint row = i / columns, column = i % columns;
    tile.c[AT(C, row, column)] = tile.a[AT(A, row, column)] + tile.b[AT(B, row, column)];
  }
}

#endif
