// map on a GPU. Neighbouring work-items always touch neighbouring addresses.
// Interface: 1
// Example defines: CLKIT_LANES=4 GROUP=256 RUN=2 TILE=64 STAGED=1 TURNED=0
// Example defines: CLKIT_NVIDIA_SM=90 CLKIT_LANES=4 GROUP=256 RUN=1 TILE=64 STAGED=1 TURNED=1
// Example defines: CLKIT_LANES=4 GROUP=256 RUN=1 TILE_COLUMNS=19 TILE_ROWS=128 STAGED=1 TURNED=1
// Example defines: CLKIT_LANES=4 GROUP=64 RUN=1 TILE=4 STAGED=0 TURNED=1

#include <clkit/array/map.h>

#if !TURNED

kernel CLKIT_GROUP(GROUP, 1) void map_rows(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  const uint first = get_group_id(0) * GROUP * RUN + get_local_id(0);
  const Place step = grid.column_step;

  // Every read goes out before the first write, which the compiler must assume could change an input.
  Place places[RUN];
  uint counts[RUN];
  Operands held[RUN];
#pragma unroll
  for (uint i = 0; i < RUN; ++i) {
    places[i] = locate(&grid, first + i * GROUP);
    counts[i] =
        first + i * GROUP < grid.jobs && places[i].of[ROW] < grid.rows ? columns_at(&grid, places[i]) : 0;
    if (counts[i] == CLKIT_LANES) load_operands(&held[i], ~0u, &inputs, places[i], step, EACH_AS_IT_CAN);
  }
#pragma unroll
  for (uint i = 0; i < RUN; ++i) {
    if (counts[i] == CLKIT_LANES) {
      clkit_scatter(results_of(&held[i], &inputs, places[i], step), out + places[i].of[OUTPUT],
                    step.of[OUTPUT]);
    } else {
      map_elements(&inputs, out, places[i], step, counts[i]);
    }
  }
}

#elif !STAGED

// A work-item does a small square, for a Mali's local memory is no faster than its caches.
kernel CLKIT_GROUP(GROUP, 1) void map_blocks(INPUT_PARAMETERS Grid grid, global Result* out) {
  const Inputs inputs = INPUTS;
  if (get_global_id(0) >= grid.jobs) return;
  const Place corner = locate(&grid, get_global_id(0));
  const uint rows = rows_at(&grid, corner), columns = columns_at(&grid, corner);
  if (min(rows, columns) != CLKIT_LANES || rows != columns || !has_blocks(&grid)) {
#pragma unroll 1
    for (uint row = 0; row < rows; ++row)
      map_elements(&inputs, out, place_in_square(&grid, corner, row, 0), grid.column_step, columns);
    return;
  }
  Operands block[CLKIT_LANES];
  load_turned_block(block, &inputs, &grid, corner);
  CLKIT_FOR_LANES(row) {
    const Place place = place_in_square(&grid, corner, row, 0);
    load_operands(&block[row], ~TURNED, &inputs, place, grid.column_step, CONTIGUOUS);
    clkit_store(results_of(&block[row], &inputs, place, grid.column_step), out + place.of[OUTPUT]);
  }
}

#else

// The host gives other sides where a square would be mostly empty.
#if !TILE_COLUMNS
#undef TILE_COLUMNS
#undef TILE_ROWS
#define TILE_COLUMNS TILE
#define TILE_ROWS TILE
#endif

// If it can, the group takes whole lines in each pass. Then a work-item's places differ by constants.
#define WORKERS(vectors) ((vectors) < GROUP ? GROUP - GROUP % (vectors) : GROUP)
#define PASSES_ALONG(length, width) \
  ((TILE_ROWS * TILE_COLUMNS / (width)-1) / WORKERS(((length)-1) / (width) + 1) + 1)
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define PASSES(width) GREATER(PASSES_ALONG(TILE_ROWS, width), PASSES_ALONG(TILE_COLUMNS, width))
#define FOR_PASSES(pass, width) CLKIT_UNROLL for (uint pass = 0; pass < PASSES(width); ++pass)

// The shorter side comes first. Its odd pitch spreads a line across it over all the banks of local memory.
#if TILE_COLUMNS <= TILE_ROWS
#define STAGED_AT(row, column) ((row) * (TILE_COLUMNS | 1) + (column))
#else
#define STAGED_AT(row, column) ((column) * (TILE_ROWS | 1) + (row))
#endif
#define STAGED_ARRAY(k, name, Type, Bits, decode) \
  Bits array##k[IS_TURNED(k) ? STAGED_AT(TILE_ROWS - 1, TILE_COLUMNS - 1) + 1 : 1];
typedef struct {
  ARRAYS(STAGED_ARRAY)
} Staged;

/// Where a work-item's vector starts: along one of the tile's lines, and in which. That may be past the last.
CLKIT_INLINE uint2 spot_in_tile(uint pass, uint width, uint length) {
  const uint id = get_local_id(0), vectors = (length - 1) / width + 1, number = pass * GROUP + id;
  if (vectors >= GROUP) return (uint2)(number % vectors * width, number / vectors);
  const uint line = id < WORKERS(vectors) ? id / vectors : TILE_ROWS + TILE_COLUMNS;
  return (uint2)(id % vectors * width, line + pass * (GROUP / vectors));
}

/// A group does a tile, in vectors of `width`: CLKIT_LANES, or 1. The turned arrays are read down its
/// columns, and pass through local memory.
CLKIT_INLINE void map_tile(uint width, const Inputs* inputs, global Result* out, const Grid* grid,
                           local Staged* staged) {
  const Place corner = locate(grid, get_group_id(0)), still = {{0}};
  const Place along = width == 1 ? still : grid->column_step, down = width == 1 ? still : grid->row_step;
  const Access access = width == 1 ? STRIDED : QUICK;
  const uint rows = min(grid->rows - corner.of[ROW], (ulong)TILE_ROWS), columns = columns_at(grid, corner);

  // Every load is under way before the first is needed. Past an edge they repeat, which is cheaper than a
  // branch.
  Operands held[PASSES(1)];
  FOR_PASSES(pass, width) {
    const uint2 turned = min(spot_in_tile(pass, width, TILE_ROWS), (uint2)(rows - width, columns - 1));
    const uint2 at = min(spot_in_tile(pass, width, TILE_COLUMNS), (uint2)(columns - width, rows - 1));
    load_operands(&held[pass], TURNED, inputs, place_in_square(grid, corner, turned.x, turned.y), down,
                  access);
    load_operands(&held[pass], ~TURNED, inputs, place_in_square(grid, corner, at.y, at.x), along, access);
  }
  FOR_PASSES(pass, width) {
    const uint2 at = spot_in_tile(pass, width, TILE_ROWS);
#define PUT(k, name, Type, Bits, decode) \
  if (IS_TURNED(k) && i < width) staged->array##k[STAGED_AT(at.x + i, at.y)] = held[pass].array##k.lane[i];
    if (at.y < TILE_COLUMNS) CLKIT_FOR_LANES(i) {
        ARRAYS(PUT)
      }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // the output may be an input

  FOR_PASSES(pass, width) {
    const uint2 at = spot_in_tile(pass, width, TILE_COLUMNS);
    if (at.y >= rows || (TILE_COLUMNS < GROUP && at.x >= columns)) return;
    if (at.x >= columns) continue;
#define TAKE(k, name, Type, Bits, decode) \
  if (IS_TURNED(k)) held[pass].array##k.lane[i] = staged->array##k[STAGED_AT(at.y, at.x + i % width)];
    CLKIT_FOR_LANES(i) { ARRAYS(TAKE) }
    const Place place = place_in_square(grid, corner, at.y, at.x);
    const ResultLanes results = {results_of(&held[pass], inputs, place, along)};
    if (width == 1) {
      out[place.of[OUTPUT]] = results.lane[0];
    } else {
      clkit_store_quick(results.all, out + place.of[OUTPUT]);
    }
  }
}

kernel CLKIT_GROUP(GROUP, 1) void map_aligned_tiles(INPUT_PARAMETERS Grid grid, global Result* out) {
  local Staged staged;
  const Inputs inputs = INPUTS;
  map_tile(CLKIT_LANES, &inputs, out, &grid, &staged);
}

kernel CLKIT_GROUP(GROUP, 1) void map_tiles(INPUT_PARAMETERS Grid grid, global Result* out) {
  local Staged staged;
  const Inputs inputs = INPUTS;
  map_tile(1, &inputs, out, &grid, &staged);
}

#endif
