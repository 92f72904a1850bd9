// All of eigh or svd, for square matrices of up to LEAF rows. A group takes one. With JACOBI it is a
// large group, which suits a few matrices better.
// Interface: 1
// Example defines: T=float GROUP=32 LEAF=32 SYMMETRIC=1
// Example defines: T=float GROUP=256 LEAF=32 SYMMETRIC=0 JACOBI=1
// Example defines: T=double GROUP=1 LEAF=8 SYMMETRIC=0

#include <clkit/algo/linear/jacobi.h>
#include <clkit/algo/linear/reflection.h>
#include <clkit/algo/linear/sweeps.h>

// Lines that lie `across` apart, with their elements `along` apart.
typedef struct {
  local T* first;
  uint across, along;
} Lines;

CLKIT_INLINE Lines rows_of(local T (*matrix)[LEAF + 1]) { return (Lines){matrix[0], LEAF + 1, 1}; }
CLKIT_INLINE Lines columns_of(local T (*matrix)[LEAF + 1]) { return (Lines){matrix[0], 1, LEAF + 1}; }

// Reflects elements [top, n) of lines [first, n).
CLKIT_INLINE void reflect(Lines lines, uint first, uint top, uint n, local const T* restrict v) {
  FOR_OWN(j, first, n) {
    IN_ANY_ORDER
    local T* restrict line = lines.first + j * lines.across;
    T sum = 0;
    for (Index i = top; i < n; ++i) sum += v[i] * line[i * lines.along];
    for (Index i = top; i < n; ++i) line[i * lines.along] -= sum * v[i];
  }
  synchronize();
}

// Clears line k from `top` on, but for the element there, which goes to `rest`.
CLKIT_INLINE void clear_line(Lines lines, uint k, uint top, uint n, local T* v, local T* rest,
                             local uint* scratch) {
  local const T* line = lines.first + k * lines.across;
  T below = 0;
  FOR_OWN(i, top + 1, n) below += line[i * lines.along] * line[i * lines.along];
  const Reflection made =
      reflection_of(top < n ? line[top * lines.along] : 0, clkit_group_sum(below, scratch));
  FOR_OWN(i, top, n) v[i] = (i == top ? made.head : line[i * lines.along]) * made.scale;
  if (clkit_local_id() == 0) *rest = made.diagonal;
  synchronize();
  reflect(lines, k + 1, top, n, v);
}

// `exponents` gets INT_MAX for a matrix that is not finite. `right` and `left` may be null.
kernel CLKIT_GROUP(GROUP, 1) void solve_small(ulong first_matrix, global const T* a, Steps of_a, uint n,
                                              global int* exponents, global T* values, Steps of_values,
                                              global T* right, Steps of_right, global T* left,
                                              Steps of_left) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Band band;
  local T work[LEAF][LEAF + 1];
  local uint places[LEAF];
  const size_t matrix = first_matrix + get_group_id(0);

  uint key = 0;
  FOR_OWN(j, 0, LEAF) {
    T column[LEAF];
    FOR_EACH(i, LEAF)
    column[i] =
        max(i, (uint)j) < n
            ? a[place_of(of_a, matrix, SYMMETRIC ? max(i, (uint)j) : i, SYMMETRIC ? min(i, (uint)j) : j)]
            : 0;
    FOR_EACH(i, LEAF) work[i][j] = column[i], key = max(key, magnitude_key(column[i]));
  }
  const T largest = magnitude_of(clkit_group_max(key, scratch));
  const int exponent = isfinite(largest) && largest > 0 ? ilogb(largest) : 0;
  if (clkit_local_id() == 0) exponents[matrix] = isfinite(largest) ? exponent : INT_MAX;
  FOR_OWN(j, 0, n) {
    for (uint i = 0; i < n; ++i) work[i][j] = isfinite(largest) ? ldexp(work[i][j], -exponent) : 0;
  }
  start_vectors(&band);
  synchronize();

#if JACOBI
  local Turn turns[2][PAIRS];
  rotate_to_diagonal(work, &band, n, turns, scratch);
#else
  local T v[LEAF];
  for (uint k = 0; k < n; ++k) {
#if SYMMETRIC
    if (clkit_local_id() == 0) band.diagonal[k] = work[k][k];
#else
    clear_line(columns_of(work), k, k, n, v, band.diagonal + k, scratch);
    reflect(columns_of(band.vectors[1]), 0, k, n, v);
#endif
    clear_line(rows_of(work), k, k + 1, n, v, band.beside + k, scratch);
    if (SYMMETRIC) reflect(columns_of(work), k + 1, k + 1, n, v);
    reflect(columns_of(band.vectors[0]), 0, k + 1, n, v);
  }
  diagonalize(&band, n, scratch);
#endif

  FOR_OWN(j, 0, n) {
    const T own = band.diagonal[j];
    uint place = 0;
    for (uint i = 0; i < n; ++i)
      place += band.diagonal[i] == own ? i < j : (band.diagonal[i] < own) == SYMMETRIC;
    places[j] = place;
    values[place_of(of_values, matrix, 0, place)] = ldexp(own, exponent);
  }
  FOR_OWN(j, 0, right ? n : 0) {
    for (uint i = 0; i < n; ++i) {
      right[place_of(of_right, matrix, i, places[j])] = band.vectors[0][j][i];
      if (!SYMMETRIC) left[place_of(of_left, matrix, i, places[j])] = band.vectors[SIDES - 1][j][i];
    }
  }
}
