// Eliminates a panel of PANEL rows where it lies in memory, with one group for each matrix. On a CPU
// the group is one work-item, and the loops along a row become vector code.
//
// Example defines: T=float DOUBLE=0 GROUP=256 PANEL=8 BAND=64 UPDATE_GROUP=64 SPAN=1
// Example defines: T=double DOUBLE=1 GROUP=1 PANEL=8 BAND=64 UPDATE_GROUP=1 SPAN=512

#include <clkit/algo/invert/panel.h>

kernel CLKIT_GROUP(GROUP, 1) void eliminate_panel(PANEL_PARAMETERS) {
  local uint best_keys[PANEL], columns[PANEL];
  local T pivot_column[PANEL];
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
    uint key = 0, column = 0;
    for (uint c = id; c < n; c += GROUP) {
      const uint candidate = step_of_column[c] == UNUSED ? pivot_key(pivot_row[c], id, GROUP) : 0;
      if (candidate > key) key = candidate, column = c;
    }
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
