// Gives SPAN columns the swaps of steps [first, end), GROUP steps at a time. Each work-item follows the two
// rows of its step back through all of those, and then they all move at once.
// Interface: 1
// Example defines: T=float GROUP=64 SPAN=8
// Example defines: T=double GROUP=1 SPAN=4

#include <clkit/algo/linear/common.h>

kernel CLKIT_GROUP(GROUP, 1) void swap_rows(global T* x, Steps of_x, ulong columns, ulong groups_each,
                                            global const uint* pivots, uint n, uint first, uint end) {
  local uint swaps[GROUP];
  const size_t matrix = get_group_id(0) / groups_each, left = get_group_id(0) % groups_each * SPAN;
  x += place_of(of_x, matrix, 0, left);

  for (uint top = first; top < end; top += GROUP) {
    const uint row = min(top + clkit_local_id(), end - 1), steps = min((uint)GROUP, end - top);
    const uint other = swaps[clkit_local_id()] = pivots[matrix * n + row];
    synchronize();
    uint for_row = row, for_other = other, last_to_name_other = 0;
    for (uint k = steps; k-- > 0;) {
      const uint upper = top + k, lower = swaps[k];
      for_row = for_row == upper ? lower : for_row == lower ? upper : for_row;
      for_other = for_other == upper ? lower : for_other == lower ? upper : for_other;
      if (lower == other) last_to_name_other = max(last_to_name_other, k);
    }
    T values[SPAN][2];
    CLKIT_UNROLL for (uint j = 0; j < SPAN; ++j) {
      global const T* column = x + min((ulong)j, columns - left - 1) * of_x.column;
      values[j][0] = column[for_row], values[j][1] = column[for_other];
    }
    synchronize();
    CLKIT_UNROLL for (uint j = 0; j < SPAN; ++j) {
      if (left + j >= columns || clkit_local_id() >= steps) continue;
      x[j * of_x.column + row] = values[j][0];
      if (other >= top + steps && last_to_name_other == clkit_local_id())
        x[j * of_x.column + other] = values[j][1];
    }
    synchronize();
  }
}
