// add_tiles where local memory is no faster than the caches: a work-item does a whole tile, and
// turns b's squares of 4 x 4 in registers.
#pragma once

typedef CLKIT_JOIN(T, 4) Four;

CLKIT_INLINE Four load_four(global const T* first, ulong stride) {
  return stride == 1 ? vload4(0, first) : (Four)(first[0], first[stride], first[2 * stride], first[3 * stride]);
}

kernel CLKIT_GROUP(GROUP, 1) void add_tiles(global const T* a, global const T* b, global T* c, Grid grid) {
  if (get_global_id(0) >= grid.count) return;
  const Place tile = locate(a, b, c, &grid, get_global_id(0));
  const uint rows = min((uint)TILE, grid.rows - tile.row * TILE);
  const uint columns = min((uint)TILE, grid.columns - tile.column * TILE);
  const uint whole_rows = grid.column_strides[C] == 1 ? rows / 4 * 4 : 0, whole_columns = columns / 4 * 4;

  for (uint top = 0; top < whole_rows; top += 4) {
    for (uint left = 0; left < whole_columns; left += 4) {
      Four down[4];
#pragma unroll
      for (uint j = 0; j < 4; ++j) down[j] = vload4(0, tile.b + top + AT(B, 0, left + j));
      const Four across[4] = {
          (Four)(down[0].x, down[1].x, down[2].x, down[3].x), (Four)(down[0].y, down[1].y, down[2].y, down[3].y),
          (Four)(down[0].z, down[1].z, down[2].z, down[3].z), (Four)(down[0].w, down[1].w, down[2].w, down[3].w)};
#pragma unroll
      for (uint i = 0; i < 4; ++i) {
        const Four from_a = load_four(tile.a + AT(A, top + i, left), grid.column_strides[A]);
        vstore4(from_a + across[i], 0, tile.c + AT(C, top + i, 0) + left);
      }
    }
  }

  for (uint row = 0; row < rows; ++row) {
    for (uint column = row < whole_rows ? whole_columns : 0; column < columns; ++column) {
      tile.c[AT(C, row, column)] = tile.a[AT(A, row, column)] + tile.b[AT(B, row, column)];
    }
  }
}
