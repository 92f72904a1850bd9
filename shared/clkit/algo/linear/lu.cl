// LU with partial pivoting, of the band of columns [left, right). pivots[s] is the row that step s swaps
// with.
// Interface: 1
// Example defines: T=float GROUP=512 WIDTH=8 HELD=32768
// Example defines: T=double GROUP=1 WIDTH=8 HELD=0

#include <clkit/algo/linear/panel.h>

// Vector code wants a loop that writes one column; a GPU wants to read each row of L only once.
#define AT_ONCE (GROUP == 1 ? 1 : WIDTH)

// Gives one column the swaps of the finished panel, and its first `steps` elements their final values.
CLKIT_INLINE void start_column(IN_PANEL T* column, uint steps, local const uint* swaps, local const T* lower,
                               local T* upper) {
  for (uint k = 0; k < steps; ++k) SWAP(column[k], column[swaps[k]]);
  T values[WIDTH];
  CLKIT_UNROLL for (uint i = 0; i < WIDTH; ++i) {
    values[i] = i < steps ? column[i] : 0;
    CLKIT_UNROLL for (uint k = 0; k < i; ++k) values[i] -= lower[k * WIDTH + i] * values[k];
    upper[i] = i < steps ? values[i] : 0;
    if (i < steps) column[i] = values[i];
  }
}

CLKIT_INLINE void update_columns(IN_PANEL T* restrict first, Panel panel, uint columns,
                                 global const T* restrict finished, size_t step, uint steps,
                                 local const T* restrict upper) {
  FOR_OWN(i, steps, steps > 0 ? panel.rows : 0) {
    T factors[WIDTH];
    CLKIT_UNROLL for (uint k = 0; k < WIDTH; ++k) factors[k] = finished[min(k, steps - 1) * step + i];
    CLKIT_UNROLL for (uint j = 0; j < AT_ONCE; ++j) {
      if (j >= columns) continue;
      T value = first[j * panel.step + i];
      CLKIT_UNROLL for (uint k = 0; k < WIDTH; ++k) value -= factors[k] * upper[j * WIDTH + k];
      first[j * panel.step + i] = value;
    }
  }
}

CLKIT_INLINE void subtract_multiple(IN_PANEL T* restrict column, IN_PANEL const T* restrict factors,
                                    Index row, Index rows) {
  const T value = column[row];
  FOR_OWN(i, row + 1, rows) column[i] -= factors[i] * value;
}

// One step, for the panel's column k, whose diagonal is in `row`. Returns the row that it swapped with.
CLKIT_INLINE uint eliminate(Panel panel, Index k, Index row, local uint* scratch) {
  IN_PANEL T* factors = column_of(panel, k);
  ulong key = 0;
  FOR_OWN(i, row, panel.rows) {
    const ulong candidate = (ulong)magnitude_key(factors[i]) << 32 | ~(uint)i;
    key = candidate > key ? candidate : key;
  }
  const uint chosen = ~(uint)clkit_group_max(key, scratch);
  synchronize();
  FOR_OWN(j, 0, panel.columns) SWAP(column_of(panel, j)[row], column_of(panel, j)[chosen]);
  synchronize();

  // A work-item keeps these rows for the next step's search, so no barrier is needed before it.
  const T pivot = factors[row] == 0 ? 1 : factors[row];
  FOR_OWN(i, row + 1, panel.rows) factors[i] /= pivot;
  for (Index j = k + 1; j < panel.columns; ++j)
    subtract_multiple(column_of(panel, j), factors, row, panel.rows);
  return chosen;
}

// The panel at `top` is the next to be factored. Those before the finished one need only its swaps.
kernel CLKIT_GROUP(GROUP, 1) void advance_band(global T* a, Steps of_a, uint n, uint left, uint right,
                                               uint width, uint top, global uint* pivots) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_ROOM(room);
  local T lower[WIDTH * WIDTH], upper[WIDTH * WIDTH];
  local uint swaps[WIDTH];
  const uint panels = (right - left + width - 1) / width, first = left + get_group_id(0) % panels * width;
  const uint previous = top == left ? top : top - width, steps = min(top, right) - previous;
  const uint columns = min(width, right - first);
  const size_t matrix = get_group_id(0) / panels;
  global const T* finished = a + place_of(of_a, matrix, previous, previous);
  global T* own = a + place_of(of_a, matrix, previous, first);
  pivots += matrix * n + previous;

  FOR_OWN(j, 0, first < previous ? columns : 0) {
    for (uint k = 0; k < steps; ++k)
      SWAP(own[j * of_a.column + k], own[j * of_a.column + pivots[k] - previous]);
  }

  const uint taking_in = steps > 0 && first >= top ? columns : 0, factored = first == top ? columns : 0;
  const Panel panel = hold(own, of_a.column, taking_in + factored > 0 ? n - previous : 0, columns, room);
  FOR_OWN(k, 0, steps) swaps[k] = pivots[k] - previous;
  FOR_OWN(at, 0, taking_in > 0 ? WIDTH * WIDTH : 0) {
    lower[at] = max(at / WIDTH, at % WIDTH) < steps ? finished[at / WIDTH * of_a.column + at % WIDTH] : 0;
  }
  synchronize();
  FOR_OWN(j, 0, taking_in) start_column(column_of(panel, j), steps, swaps, lower, upper + j * WIDTH);
  synchronize();
  for (uint j = 0; j < taking_in; j += AT_ONCE)
    update_columns(column_of(panel, j), panel, columns - j, finished, of_a.column, steps, upper + j * WIDTH);
  synchronize();

  for (uint k = 0; k < factored; ++k) {
    const uint chosen = eliminate(panel, k, steps + k, scratch);
    if (clkit_local_id() == 0) pivots[steps + k] = previous + chosen;
  }
  synchronize();
  put_back(panel, own, of_a.column);
}
