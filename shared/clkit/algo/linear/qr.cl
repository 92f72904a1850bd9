// Householder's QR, of the band of columns that ends at `right`. A column of a becomes the vector v of its
// reflection 1 - v * v', with zeros above the diagonal, and R goes to a matrix of its own.
// Interface: 1
// Example defines: T=float GROUP=512 LEAD=32 TEAM=64 HELD=32768
// Example defines: T=double GROUP=1 LEAD=1 TEAM=1 HELD=0

#include <clkit/algo/linear/panel.h>
#include <clkit/algo/linear/reflection.h>

// The first LEAD work-items make a vector, and each TEAM of them reflects a column.
#define OWN_LEAD (GROUP > LEAD ? LEAD : GROUP)
#define OWN_TEAM (GROUP > TEAM ? TEAM : GROUP)

// Reflects the panel's columns from `first` on, a team for each. Above `row`, v is 0.
#define DEFINE_REFLECT(name, space)                                                                 \
  CLKIT_INLINE void name(Panel panel, Index first, Index row, space const T* restrict v,            \
                         local uint* scratch) {                                                     \
    for (Index left = first; left < panel.columns; left += GROUP / OWN_TEAM) {                      \
      IN_ANY_ORDER                                                                                  \
      const Index j = left + clkit_local_id() / OWN_TEAM, end = j < panel.columns ? panel.rows : 0; \
      IN_PANEL T* restrict column = column_of(panel, min(j, panel.columns - 1));                    \
      T sum = 0;                                                                                    \
      FOR_TEAM(i, row, end, OWN_TEAM) sum += v[i] * column[i];                                      \
      sum = clkit_team_sum(sum, OWN_TEAM, scratch);                                                 \
      FOR_TEAM(i, row, end, OWN_TEAM) column[i] -= sum * v[i];                                      \
    }                                                                                               \
  }
DEFINE_REFLECT(reflect_by_finished, global)
DEFINE_REFLECT(reflect_by_own, IN_PANEL)

CLKIT_INLINE T sum_of_squares(IN_PANEL const T* x, Index from, Index end, T unit) {
  T sum = 0;
  FOR_TEAM(i, from, end, OWN_LEAD) {
    const T scaled = x[i] * unit, square = scaled * scaled;
    {
      IN_ANY_ORDER
      sum += square;
    }
  }
  return sum;
}

// Turns a column into its vector, and returns R's diagonal element.
CLKIT_INLINE T make_vector(IN_PANEL T* x, Index row, Index rows, local uint* scratch) {
  const T diagonal = x[row];
  uint key = 0;
  if (clkit_local_id() >= OWN_LEAD) rows = 0;
  FOR_TEAM(i, row + 1, rows, OWN_LEAD) key = magnitude_key(x[i]) > key ? magnitude_key(x[i]) : key;
  key = clkit_team_max(key, OWN_LEAD, scratch);

  const T unit = unit_for(magnitude_of(max(key, magnitude_key(diagonal))));
  const T below = clkit_team_sum(sum_of_squares(x, row + 1, rows, unit), OWN_LEAD, scratch);
  const Reflection made = reflection_of(diagonal * unit, below);
  synchronize();
  FOR_TEAM(i, row, rows, OWN_LEAD) x[i] = (i == row ? made.head : x[i] * unit) * made.scale;
  return made.diagonal / unit;
}

// The panel at `top` is the next to be factored, and `steps` columns before it were finished last.
kernel CLKIT_GROUP(GROUP, 1) void advance_band(global T* a, Steps of_a, uint m, uint top, uint steps,
                                               uint right, uint width, uint panels, global T* r, Steps of_r,
                                               uint r_rows) {
  CLKIT_GROUP_SCRATCH(scratch);
  DECLARE_ROOM(room);
  const uint first = top + get_group_id(0) % panels * width, previous = top - steps;
  const size_t matrix = get_group_id(0) / panels;
  a += place_of(of_a, matrix, 0, 0);
  r += place_of(of_r, matrix, 0, first);
  global T* own = a + first * of_a.column;

  const Panel panel = hold(own + previous, of_a.column, m - previous, min(width, right - first), room);
  synchronize();
  for (uint k = previous; k < top; ++k)
    reflect_by_finished(panel, 0, 0, a + k * of_a.column + previous, scratch);
  synchronize();

  const uint factored = first == top ? panel.columns : 0;
  for (uint k = 0; k < factored; ++k) {
    const T diagonal = make_vector(column_of(panel, k), steps + k, panel.rows, scratch);
    if (clkit_local_id() == 0) r[(top + k) * of_r.row + k * of_r.column] = diagonal;
    synchronize();
    reflect_by_own(panel, k + 1, steps + k, column_of(panel, k), scratch);
    synchronize();
  }
  put_back(panel, own + previous, of_a.column);
  synchronize();

  for (uint k = 0; k < factored; ++k) {
    global T *from = own + k * of_a.column, *to = r + k * of_r.column;
    FOR_OWN(i, 0, top + k) to[i * of_r.row] = from[i], from[i] = 0;
    FOR_OWN(i, top + k + 1, r_rows) to[i * of_r.row] = 0;
  }
}
