// Eliminates a panel of PANEL rows in registers, with one group for each matrix. A work-item holds
// COLUMNS columns, so a step costs two barriers and no trip to memory. n is at most COLUMNS * GROUP.
//
// Example defines: CLKIT_NVIDIA_SM=80 T=float DOUBLE=0 GROUP=512 COLUMNS=8 PANEL=8 BAND=128 UPDATE_GROUP=128 SPAN=1

#include <clkit/algo/invert/panel.h>

CLKIT_INLINE void offer_key(local uint* best, uint key) {
#if CLKIT_NVIDIA_SM >= 80
  asm volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(key));
  if (get_local_id(0) % 32 != 0) return;
#endif
  atomic_max(best, key);
}

kernel CLKIT_GROUP(GROUP, 1) void eliminate_panel(PANEL_PARAMETERS) {
  local uint best_keys[PANEL], columns[PANEL];
  local T pivot_column[PANEL] __attribute__((aligned(16)));
  const uint id = get_local_id(0), steps = min((uint)PANEL, band_end - top);
  const size_t matrix = get_global_id(1);
  work += matrix * n * n;
  global T* panel = work + (size_t)top * n;

  T held[COLUMNS][PANEL];
  uint unused = 0;  // a bit for each of its columns
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    const uint column = i * GROUP + id;
    unused |= (column < n && step_of_column[matrix * n + min(column, n - 1)] == UNUSED) << i;
#pragma unroll
    for (uint row = 0; row < PANEL; ++row) held[i][row] = panel[min(row, steps - 1) * n + min(column, n - 1)];
  }
  if (id < PANEL) best_keys[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint step = 0; step < PANEL; ++step) {
    if (step >= steps) continue;
    uint key = 0;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      if (unused >> i & 1) key = max(key, pivot_key(held[i][step], i * GROUP + id, COLUMNS * GROUP));
    }
    offer_key(&best_keys[step], key);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (key == best_keys[step]) {
      const uint column = columns[step] = key % (COLUMNS * GROUP);
      // A mask, since the compiler would turn `i == column / GROUP` into an index, and registers have none.
      const uint chosen = 1u << column / GROUP;
      unused &= ~chosen;
#pragma unroll
      for (uint i = 0; i < COLUMNS; ++i) {
        if ((chosen >> i & 1) == 0) continue;
#pragma unroll
        for (uint row = 0; row < PANEL; ++row) {
          pivot_column[row] = held[i][row];
          held[i][row] = row == step ? -1 : 0;  // so that the update below suits it too
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const T pivot = pivot_column[step], scale = -1 / pivot;
    if (id == GROUP - 1) pivots[matrix * n + top + step] = pivot;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      held[i][step] *= scale;
#pragma unroll
      for (uint row = 0; row < PANEL; ++row) {
        if (row != step) held[i][row] += pivot_column[row] * held[i][step];
      }
    }
  }

#pragma unroll
  for (uint i = 0; i < COLUMNS * PANEL; ++i) {
    const uint row = i % PANEL, column = i / PANEL * GROUP + id;
    if (row < steps && column < n) panel[row * n + column] = held[i / PANEL][row];
  }
  if (id < steps) {
    column_of_step[matrix * n + top + id] = columns[id];
    step_of_column[matrix * n + columns[id]] = top + id;
  }
  take_band_factors(work, n, top, band_top, band_end, columns, factors);
}
