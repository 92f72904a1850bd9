// Eliminates a panel of PANEL rows where it lies in memory, with one group for each matrix. On a CPU
// the group is one work-item, and the loops along a row become vector code.
//
// Interface: 3
// Example defines: T=float GROUP=256 PANEL=8 BAND=64 UPDATE_GROUP=64 SPAN=1
// Example defines: T=double GROUP=1 PANEL=8 BAND=64 UPDATE_GROUP=1 SPAN=512

#include <clkit/algo/invert/factors.h>

// As take_factors, for the panel and the other rows of its band.
CLKIT_INLINE void take_band_factors(global T* work, uint n, uint top, uint band_top, uint band_end,
                                    local const uint* columns, global T* factors) {
  factors += get_global_id(1) * (band_end - band_top) * PANEL;
  for (uint i = get_local_id(0); i < (band_end - band_top) * PANEL; i += GROUP) {
    const uint row = band_top + i / PANEL, step = i % PANEL;
    const bool wanted = row - top >= PANEL && top + step < band_end;
    global T* element = work + (size_t)row * n + (wanted ? columns[step] : 0);
    factors[i] = wanted ? *element : 0;
    if (wanted) *element = 0;
  }
}

// The work-item's best candidate for a pivot: its key, and its column.
CLKIT_INLINE uint2 best_candidate(global const T* row, global const uint* step_of_column, uint n) {
#define CANDIDATE(c) \
  (pivot_key(row[c], get_local_id(0) % GROUP, GROUP) & -(uint)(step_of_column[c] == UNUSED))
  uint key = 0, column = UINT_MAX;
#if GROUP == 1  // as two loops, it becomes vector code
  for (size_t c = 0; c < n; ++c) key = CANDIDATE(c) > key ? CANDIDATE(c) : key;
  for (uint c = 0; c < n; ++c) {
    const uint offer = CANDIDATE(c) == key ? c : UINT_MAX;
    column = offer < column ? offer : column;
  }
#else
  for (uint c = get_local_id(0); c < n; c += GROUP) {
    if (CANDIDATE(c) > key) key = CANDIDATE(c), column = c;
  }
#endif
  return (uint2)(key, column);
}

// Gives columns [left, end) of the PANEL rows from `first` the steps of the panel at `top`.
CLKIT_INLINE void update_rows(uint n, uint top, uint band_top, uint band_end, uint first, uint left, uint end,
                              global T* work, global const T* restrict factors) {
  work += get_global_id(1) * n * n;
  factors += (get_global_id(1) * (band_end - band_top) + first - band_top) * PANEL;
  global const T* restrict panel = work + (size_t)top * n;
  global T* restrict rows = work + (size_t)first * n;
  const uint last_step = min(band_end - top, (uint)PANEL) - 1,
             last_row = min(band_end - first, (uint)PANEL) - 1;

#if SPAN == 1
  (void)end;
  // Every read goes out before the first write.
  T from_panel[PANEL], sums[PANEL];
#pragma unroll
  for (uint i = 0; i < PANEL; ++i) {
    from_panel[i] = panel[(size_t)min(i, last_step) * n + left];
    sums[i] = rows[(size_t)min(i, last_row) * n + left];
  }
#pragma unroll
  for (uint row = 0; row < PANEL; ++row) {
    if (row > last_row) continue;
#pragma unroll
    for (uint step = 0; step < PANEL; ++step) sums[row] += factors[row * PANEL + step] * from_panel[step];
    rows[(size_t)row * n + left] = sums[row];
  }
#else
  for (size_t row = 0; row <= last_row; ++row) {
    for (size_t column = left; column < end; ++column) {
      T sum = rows[row * n + column];
#pragma unroll
      for (uint step = 0; step < PANEL; ++step) {
        sum += factors[row * PANEL + step] * panel[(size_t)min(step, last_step) * n + column];
      }
      rows[row * n + column] = sum;
    }
  }
#endif
}

typedef struct {
  T pivot_column[PANEL];
  uint best_keys[PANEL], columns[PANEL];
} Panel;

// The panel is rows [top, top + PANEL) of the band [band_top, band_end). No step is past band_end.
CLKIT_INLINE void eliminate(uint n, uint top, uint band_top, uint band_end, global T* work,
                            global uint* step_of_column, global uint* column_of_step, global T* pivots,
                            global T* factors, local Panel* memory) {
  local uint *best_keys = memory->best_keys, *columns = memory->columns;
  local T* pivot_column = memory->pivot_column;
  const uint id = get_local_id(0), steps = min((uint)PANEL, band_end - top);
  const size_t matrix = get_global_id(1);
  work += matrix * n * n;
  step_of_column += matrix * n;
  global T* panel = work + (size_t)top * n;

  for (uint i = id; i < PANEL; i += GROUP) best_keys[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A work-item touches only its own columns, so global memory needs no fence.
  for (uint step = 0; step < steps; ++step) {
    global T* pivot_row = panel + (size_t)step * n;
    const uint2 best = best_candidate(pivot_row, step_of_column, n);
    const uint key = best.x, column = best.y;
    atomic_max(&best_keys[step], key);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (key == best_keys[step]) {
      columns[step] = column_of_step[matrix * n + top + step] = column;
      step_of_column[column] = top + step;
      pivots[matrix * n + top + step] = pivot_row[column];
      for (uint row = 0; row < steps; ++row) {
        pivot_column[row] = panel[(size_t)row * n + column];
        panel[(size_t)row * n + column] = row == step ? -1 : 0;  // so that the update below suits it too
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const T scale = -1 / pivot_column[step];
    for (size_t c = id; c < n; c += GROUP) pivot_row[c] *= scale;
    for (uint row = 0; row < steps; ++row) {
      if (row == step) continue;
      const T factor = pivot_column[row];
      global T* elements = panel + (size_t)row * n;
      for (size_t c = id; c < n; c += GROUP) elements[c] += factor * pivot_row[c];
    }
  }
  take_band_factors(work, n, top, band_top, band_end, columns, factors);
}

kernel CLKIT_GROUP(GROUP, 1) void eliminate_panel(uint n, uint top, uint band_top, uint band_end,
                                                  global T* work, global uint* step_of_column,
                                                  global uint* column_of_step, global T* pivots,
                                                  global T* factors) {
  local Panel memory;
  eliminate(n, top, band_top, band_end, work, step_of_column, column_of_step, pivots, factors, &memory);
}

// A work-item updates SPAN neighbouring columns of PANEL rows. Dimension 2 counts those sets of rows.
kernel CLKIT_GROUP(UPDATE_GROUP, 1) void update_band(uint n, uint top, uint band_top, uint band_end,
                                                     global T* work, global const T* restrict factors) {
  const uint left = get_global_id(0) * SPAN, first = band_top + get_global_id(2) * PANEL;
  if (left >= n || first == top) return;
  update_rows(n, top, band_top, band_end, first, left, min(left + SPAN, n), work, factors);
}

#if GROUP == 1 && SPAN > 1
// Both of them for all the panels of a band, on one core for each matrix.
kernel CLKIT_GROUP(1, 1) void eliminate_band(uint n, uint band_top, uint band_end, global T* work,
                                             global uint* step_of_column, global uint* column_of_step,
                                             global T* pivots, global T* factors) {
  local Panel memory;
  for (uint top = band_top; top < band_end; top += PANEL) {
    eliminate(n, top, band_top, band_end, work, step_of_column, column_of_step, pivots, factors, &memory);
    for (uint first = band_top; first < band_end; first += PANEL) {
      if (first != top) update_rows(n, top, band_top, band_end, first, 0, n, work, factors);
    }
  }
}
#endif
