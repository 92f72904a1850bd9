// Gauss-Jordan elimination on [a | identity], n rows of 2n. When the left half has become the
// identity, the right half is the inverse. The last dimension of each range counts matrices.
//
// Example defines: REAL=float GROUP=64

#define TABLEAU(matrix) (tableaus + (matrix)*n * 2 * n)

kernel void augment(ulong n, global const REAL* a, global REAL* tableaus) {
  const size_t column = get_global_id(0), row = get_global_id(1), matrix = get_global_id(2);
  if (column >= 2 * n) return;
  TABLEAU(matrix)[row * 2 * n + column] = column < n ? a[(matrix * n + row) * n + column] : column - n == row;
}

kernel void extract(ulong n, global const REAL* tableaus, global REAL* inverse) {
  const size_t column = get_global_id(0), row = get_global_id(1), matrix = get_global_id(2);
  if (column < n) inverse[(matrix * n + row) * n + column] = TABLEAU(matrix)[row * 2 * n + n + column];
}

// The row, from `step` down, with the largest element in that column. Dividing by the largest keeps
// every multiplier at most 1, so rounding errors do not grow. Also saves the column in `factors`.
uint find_pivot(ulong n, uint step, global const REAL* tableau, global REAL* factors, local REAL* sizes,
                local uint* rows) {
  const uint id = get_local_id(0);
  sizes[id] = -1;
  rows[id] = step;
  for (uint row = id; row < n; row += GROUP) {
    factors[row] = tableau[row * 2 * n + step];
    if (row >= step && fabs(factors[row]) > sizes[id]) sizes[id] = fabs(factors[row]), rows[id] = row;
  }
  for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < distance && sizes[id + distance] > sizes[id])
      sizes[id] = sizes[id + distance], rows[id] = rows[id + distance];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return rows[0];
}

// For one column: brings the pivot's row up to row `step`, and divides it by the pivot.
void swap_and_scale(ulong n, uint step, uint pivot, size_t column, global REAL* tableau,
                    global const REAL* factors) {
  const REAL element = tableau[pivot * 2 * n + column];
  tableau[pivot * 2 * n + column] = tableau[step * 2 * n + column];
  tableau[step * 2 * n + column] = element / factors[pivot];
}

// For one element: subtracts the multiple of row `step` that clears its row in the pivot's column.
void subtract(ulong n, uint step, uint pivot, size_t row, size_t column, global REAL* tableau,
              global const REAL* factors) {
  const REAL factor = factors[row == pivot ? step : row];  // they were saved before the swap
  if (row != step) tableau[row * 2 * n + column] -= factor * tableau[step * 2 * n + column];
}

// Three launches for each step. The end of a launch is the only barrier that spans groups.

kernel CLKIT_GROUP(GROUP, 1) void choose_pivot(ulong n, uint step, global const REAL* tableaus,
                                               global REAL* factors, global uint* pivots) {
  local REAL sizes[GROUP];
  local uint rows[GROUP];
  const size_t matrix = get_global_id(1);
  const uint pivot = find_pivot(n, step, TABLEAU(matrix), factors + matrix * n, sizes, rows);
  if (get_local_id(0) == 0) pivots[matrix] = pivot;
}

kernel void scale_row(ulong n, uint step, global REAL* tableaus, global const REAL* factors,
                      global const uint* pivots) {
  const size_t column = get_global_id(0), matrix = get_global_id(1);
  if (column < 2 * n) swap_and_scale(n, step, pivots[matrix], column, TABLEAU(matrix), factors + matrix * n);
}

kernel void clear_column(ulong n, uint step, global REAL* tableaus, global const REAL* factors,
                         global const uint* pivots) {
  const size_t column = get_global_id(0), row = get_global_id(1), matrix = get_global_id(2);
  if (column < 2 * n) subtract(n, step, pivots[matrix], row, column, TABLEAU(matrix), factors + matrix * n);
}

// One launch for all steps: with a single group for each matrix, a barrier can take a launch's place.
kernel CLKIT_GROUP(GROUP, 1) void eliminate_in_group(ulong n, global REAL* tableaus,
                                                     global REAL* all_factors) {
  local REAL sizes[GROUP];
  local uint rows[GROUP];
  global REAL* tableau = TABLEAU(get_global_id(1));
  global REAL* factors = all_factors + get_global_id(1) * n;

  for (uint step = 0; step < n; ++step) {
    const uint pivot = find_pivot(n, step, tableau, factors, sizes, rows);
    // A work-item keeps to its own columns, so these need no barrier between them.
    for (size_t column = get_local_id(0); column < 2 * n; column += GROUP) {
      swap_and_scale(n, step, pivot, column, tableau, factors);
      for (size_t row = 0; row < n; ++row) subtract(n, step, pivot, row, column, tableau, factors);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
