// Eliminates a band, with one launch for each panel of PANEL rows. A group holds a panel in its registers,
// COLUMNS columns for each work-item, so a step costs two barriers and no trip to memory. n is at most
// COLUMNS * GROUP.
//
// The chain of pivots sets the speed, so nothing else may wait in it: while one group eliminates its
// panel, the others are still taking in the panel before.
//
// Interface: 2
// Example defines: CLKIT_NVIDIA_SM=80 T=float GROUP=512 COLUMNS=8 PANEL=8 UPDATE_GROUP=128 SPAN=1

#include <clkit/algo/invert/factors.h>

typedef T Held[COLUMNS][PANEL];

CLKIT_INLINE uint column_number(uint i) { return i * GROUP + (uint)get_local_id(0); }

// Past the last row or column, it repeats the last.
CLKIT_INLINE T element(global const T* panel, uint n, uint rows, uint row, uint i) {
  return panel[min(row, rows - 1) * n + min(column_number(i), n - 1)];
}

// Applies the column operations of a finished panel. `replaced` has a bit for each column of a pivot.
CLKIT_INLINE void take_in(Held held, global const T* finished, uint n, uint steps, uint replaced,
                          local const T* factors) {
#pragma unroll
  for (uint i = 0; i < COLUMNS * PANEL; ++i) {
    if (replaced >> i / PANEL & 1) held[i / PANEL][i % PANEL] = 0;
  }
#pragma unroll
  for (uint step = 0; step < PANEL; ++step) {
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      const T value = element(finished, n, steps, step, i);
#pragma unroll
      for (uint row = 0; row < PANEL; ++row) held[i][row] += factors[step * PANEL + row] * value;
    }
  }
}

CLKIT_INLINE void offer_key(local uint* best, uint key) {
#if CLKIT_NVIDIA_SM >= 80
  __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(key));
  if (get_local_id(0) % 32 != 0) return;
#endif
  atomic_max(best, key);
}

// 1 << place. A compiler that knew it would turn tests of the bit into an index, and registers have none.
CLKIT_INLINE uint opaque_bit(uint place) {
  uint bit;
  __asm__("shl.b32 %0, 1, %1;" : "=r"(bit) : "r"(place));
  return bit;
}

// Moves a column out, and leaves in its place one that the step's update turns into the right result.
CLKIT_INLINE void publish(Held held, uint chosen, local T* pivot_column) {
  T column[PANEL] = {0};
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    const bool wanted = chosen >> i & 1;
#pragma unroll
    for (uint row = 0; row < PANEL; ++row) {
      column[row] = wanted ? held[i][row] : column[row];
      held[i][row] = !wanted ? held[i][row] : row == 0 ? -1 : 0;
    }
  }
#pragma unroll
  for (uint row = 0; row < PANEL; ++row) pivot_column[row] = column[row];
}

// `unused` has a bit for each column that has had no pivot. Leaves each step's choice in its best key.
// A step moves each row up a place and the first to the end, so that the loop needs no register index.
CLKIT_INLINE void eliminate(Held held, uint steps, uint unused, local uint* best_keys, local T* pivot_column,
                            global T* pivots) {
#pragma unroll 1
  for (uint step = 0; step < steps; ++step) {
    uint key = 0;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      if (unused >> i & 1) key = max(key, pivot_key(held[i][0], column_number(i), COLUMNS * GROUP));
    }
    offer_key(&best_keys[step], key);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (key == best_keys[step]) {
      const uint chosen = opaque_bit(key / GROUP % COLUMNS);
      unused &= ~chosen;
      publish(held, chosen, pivot_column);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const T pivot = pivot_column[0], scale = -1 / pivot;
    if (get_local_id(0) == GROUP - 1) pivots[step] = pivot;
#pragma unroll
    for (uint i = 0; i < COLUMNS; ++i) {
      const T multiple = held[i][0] * scale;
#pragma unroll
      for (uint row = 1; row < PANEL; ++row) held[i][row - 1] = held[i][row] + pivot_column[row] * multiple;
      held[i][PANEL - 1] = multiple;
    }
  }
}

// Each panel of the band takes in the one above `top`, and then the one at `top`, if any, is eliminated.
// Dimension 1 counts matrices.
kernel CLKIT_GROUP(GROUP, 1) void advance_band(uint n, uint top, uint band_top, uint band_end, global T* work,
                                               global uint* step_of_column, global uint* column_of_step,
                                               global T* pivots) {
  local uint best_keys[PANEL];
  local T pivot_column[PANEL] __attribute__((aligned(16))),
      factors[PANEL * PANEL] __attribute__((aligned(16)));
  const uint id = get_local_id(0), first = band_top + get_group_id(0) * PANEL, previous = top - PANEL;
  const uint rows = min((uint)PANEL, band_end - first),
             finished = top == band_top ? 0 : min((uint)PANEL, band_end - previous);
  if (first == previous || (finished == 0 && first != top)) return;
  const size_t start = get_global_id(1) * n;
  step_of_column += start;
  column_of_step += start;
  global T* panel = work + (start + first) * n;

  Held held;
  uint unused = 0, replaced = 0;
#pragma unroll
  for (uint i = 0; i < COLUMNS; ++i) {
    // The group at `top` may be writing this. Its steps are not those of the previous panel either.
    const uint step = step_of_column[min(column_number(i), n - 1)];
    unused |= (step == UNUSED && column_number(i) < n) << i;
    replaced |= (step - previous < finished) << i;
#pragma unroll
    for (uint row = 0; row < PANEL; ++row) held[i][row] = element(panel, n, rows, row, i);
  }
  for (uint i = id; i < PANEL * PANEL; i += GROUP) {
    const uint step = i / PANEL, row = min(i % PANEL, rows - 1);
    factors[i] = step < finished ? panel[row * n + column_of_step[previous + step]] : 0;
  }
  if (id < PANEL) best_keys[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (finished > 0) take_in(held, work + (start + previous) * n, n, finished, replaced, factors);
  const uint steps = first == top ? rows : 0;
  eliminate(held, steps, unused, best_keys, pivot_column, pivots + start + top);

#pragma unroll
  for (uint i = 0; i < COLUMNS * PANEL; ++i) {
    const uint row = (i + steps) % PANEL, column = column_number(i / PANEL);
    if (row < rows && column < n) panel[row * n + column] = held[i / PANEL][i % PANEL];
  }
  if (id < steps) {
    const uint column = column_of_step[top + id] = best_keys[id] % (COLUMNS * GROUP);
    step_of_column[column] = top + id;
  }
}
