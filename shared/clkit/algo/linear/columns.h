// The small steps of eigh and svd. A group takes a column. As Expressions, each would be a program to
// compile.
#pragma once

#include <clkit/algo/linear/common.h>

CLKIT_INLINE long own_column(Steps steps, uint columns) {
  return place_of(steps, get_group_id(0) / columns, 0, get_group_id(0) % columns);
}

// The numbers, one for each column, of this group's matrix.
CLKIT_INLINE global const T* of_own_matrix(global const T* numbers, uint columns) {
  return numbers + get_group_id(0) / columns * columns;
}

CLKIT_INLINE T sum_of_products(global const T* x, global const T* y, uint rows, local uint* scratch) {
  IN_ANY_ORDER
  T sum = 0;
  FOR_OWN(i, 0, rows) sum += x[i] * y[i];
  return clkit_group_sum(sum, scratch);
}

kernel CLKIT_GROUP(GROUP, 1) void column_products(global const T* x, Steps of_x, uint rows, uint columns,
                                                  global const T* y, Steps of_y, global T* sums) {
  CLKIT_GROUP_SCRATCH(scratch);
  const T sum = sum_of_products(x + own_column(of_x, columns), y + own_column(of_y, columns), rows, scratch);
  if (clkit_local_id() == 0) sums[get_group_id(0)] = sum;
}

kernel CLKIT_GROUP(GROUP, 1) void scale_to_length_1(global T* x, Steps of_x, uint rows, uint columns) {
  CLKIT_GROUP_SCRATCH(scratch);
  x += own_column(of_x, columns);
  const T length = sqrt(sum_of_products(x, x, rows, scratch));
  FOR_OWN(i, 0, rows) x[i] /= length;
}

// Scales a matrix by a power of two, so that its largest element is from 1 to 2. The exponent that undoes it
// is INT_MAX if the matrix is not finite. A symmetric one is mirrored from its upper triangle.
kernel CLKIT_GROUP(GROUP, 1) void scale_matrix(global T* a, Steps of_a, uint rows, uint columns,
                                               uint is_symmetric, global const T* largest,
                                               global int* exponents) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / columns, j = get_group_id(0) % columns;
  uint key = 0;
  FOR_OWN(i, 0, columns) key = max(key, magnitude_key(of_own_matrix(largest, columns)[i]));
  const T top = magnitude_of(clkit_group_max(key, scratch));
  const int exponent = isfinite(top) && top > 0 ? ilogb(top) : 0;
  FOR_OWN(i, 0, is_symmetric ? j + 1 : rows) {
    const T scaled = a[place_of(of_a, matrix, i, j)] = ldexp(a[place_of(of_a, matrix, i, j)], -exponent);
    if (is_symmetric) a[place_of(of_a, matrix, j, i)] = scaled;
  }
  if (j == 0 && clkit_local_id() == 0) exponents[matrix] = isfinite(top) ? exponent : INT_MAX;
}

// v = (s + shift) * v, from s * v. `squares` are those of the columns of s^4. The eighth root of their sum is
// a little more than any eigenvalue of s.
kernel CLKIT_GROUP(GROUP, 1) void add_shift(global T* v, Steps of_v, uint rows, uint columns,
                                            global const T* sv, global const T* squares) {
  CLKIT_GROUP_SCRATCH(scratch);
  T sum = 0;
  FOR_OWN(j, 0, columns) sum += of_own_matrix(squares, columns)[j];
  const T shift = 1.0625f * sqrt(sqrt(sqrt(fmax(clkit_group_sum(sum, scratch), (T)1))));
  v += own_column(of_v, columns), sv += own_column(of_v, columns);
  FOR_OWN(i, 0, rows) v[i] = sv[i] + shift * v[i];
}

// As in jacobi.hpp.
enum { ASCENDING, LARGEST_FIRST, LARGEST_FIRST_WITH_SIGNS };

// Moves each column to the place of its key. Those past `kept` are dropped. `exponents` may be null.
kernel CLKIT_GROUP(GROUP, 1) void put_in_order(global const T* from, Steps of_from, uint rows, uint columns,
                                               global const T* keys, Steps of_keys, uint order,
                                               global const int* exponents, global T* to, Steps of_to,
                                               uint kept) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / columns, own = get_group_id(0) % columns;
  const T key = keys[own_column(of_keys, columns)];
  uint place = 0;
  FOR_OWN(j, 0, columns) {
    const T other = keys[place_of(of_keys, matrix, 0, j)];
    const T lead = order == ASCENDING ? key : fabs(other), trail = order == ASCENDING ? other : fabs(key);
    place += lead > trail || (lead == trail && j < own);
  }
  place = clkit_group_sum(place, scratch);
  const T sign = order == LARGEST_FIRST_WITH_SIGNS && signbit(key) ? -1 : 1;
  FOR_OWN(i, 0, place < kept ? rows : 0) {
    const T element = sign * from[place_of(of_from, matrix, i, own)];
    to[place_of(of_to, matrix, i, place)] = exponents ? ldexp(element, exponents[matrix]) : element;
  }
}
