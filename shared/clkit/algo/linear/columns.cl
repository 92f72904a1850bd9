// The first and the last step of eigh and svd. A group takes a column.
// Interface: 1
// Example defines: T=float GROUP=64
// Example defines: T=double GROUP=1

#include <clkit/algo/linear/common.h>

// Scales a matrix by a power of two, so that its largest element is from 1 to 2. The exponent that undoes it
// is INT_MAX if the matrix is not finite. A symmetric one is mirrored from its upper triangle.
kernel CLKIT_GROUP(GROUP, 1) void scale_matrix(global T* a, Steps of_a, uint rows, uint columns,
                                               uint is_symmetric, global const T* largest,
                                               global int* exponents) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / columns, j = get_group_id(0) % columns;
  uint key = 0;
  FOR_OWN(i, 0, columns) key = max(key, magnitude_key(largest[matrix * columns + i]));
  const T top = magnitude_of(clkit_group_max(key, scratch));
  const int exponent = isfinite(top) && top > 0 ? ilogb(top) : 0;
  FOR_OWN(i, 0, is_symmetric ? j + 1 : rows) {
    const T scaled = a[place_of(of_a, matrix, i, j)] = ldexp(a[place_of(of_a, matrix, i, j)], -exponent);
    if (is_symmetric) a[place_of(of_a, matrix, j, i)] = scaled;
  }
  if (j == 0 && clkit_local_id() == 0) exponents[matrix] = isfinite(top) ? exponent : INT_MAX;
}

// Moves each column to the place of its key, times 2^exponent unless `exponents` is null.
kernel CLKIT_GROUP(GROUP, 1) void put_in_order(global const T* from, Steps of_from, uint rows, uint columns,
                                               global const T* keys, Steps of_keys, uint descends,
                                               global const int* exponents, global T* to, Steps of_to) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / columns, own = get_group_id(0) % columns;
  keys += place_of(of_keys, matrix, 0, 0);
  uint place = 0;
  FOR_OWN(j, 0, columns) place += keys[j] == keys[own] ? j < own : (keys[j] > keys[own]) == descends;
  place = clkit_group_sum(place, scratch);
  FOR_OWN(i, 0, rows) {
    const T element = from[place_of(of_from, matrix, i, own)];
    to[place_of(of_to, matrix, i, place)] = exponents ? ldexp(element, exponents[matrix]) : element;
  }
}
