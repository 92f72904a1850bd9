// A second try for a suspect. Pivots that are chosen along rows suit a lower triangle and badly scaled rows,
// but can ruin an upper triangle or badly scaled columns; with pivots along columns it is the other way
// round.
#pragma once

#include <clkit/algo/invert/pivoting.h>
#include <clkit/cl/collectives.h>
#include <clkit/cl/philox.h>

#define FOR_OWN(i, end) for (size_t i = get_local_id(0); i < (end); i += GROUP)

// From 1 to 2.
CLKIT_INLINE float random_factor(uint i) {
  uint words[4] = {i, 0, 0, 0};
  clkit_philox(words, 0);
  return 1 + clkit_uniform(words[0]);
}

typedef struct {
  global T* first;
  size_t row, column;
} Square;

CLKIT_INLINE global T* at(Square square, size_t i, size_t j) {
  return square.first + i * square.row + j * square.column;
}

CLKIT_INLINE Square turned(Square square, bool turns) {
  return turns ? (Square){square.first, square.column, square.row} : square;
}

CLKIT_INLINE void swap(global T* a, global T* b) {
  const T first = *a;
  *a = *b, *b = first;
}

CLKIT_INLINE T largest_of_column(uint n, Square a, size_t j) {
  T largest = 0;
  for (size_t i = 0; i < n; ++i) largest = fmax(largest, fabs(*at(a, i, j)));
  return largest;
}

// The largest element of p - a * x * p, beside the sum of its terms' magnitudes. p is random, and does not
// depend on the scales of a's columns.
CLKIT_INLINE T residual_of(uint n, Square a, Square x, global T* room, local uint* scratch) {
  FOR_OWN(j, n) room[n + j] = largest_of_column(n, a, j);
  barrier(CLK_GLOBAL_MEM_FENCE);
  FOR_OWN(i, n) {
    T sum = 0;
    for (size_t j = 0; j < n; ++j) sum += fabs(*at(a, i, j)) / room[n + j];
    room[i] = sum * random_factor(i);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  FOR_OWN(i, n) {
    T sum = 0, terms = 0;
    for (size_t j = 0; j < n; ++j) sum += *at(x, i, j) * room[j], terms += fabs(*at(x, i, j)) * room[j];
    room[n + i] = sum, room[2 * n + i] = terms;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  T largest = 0;
  FOR_OWN(i, n) {
    T rest = room[i], terms = 0;
    for (size_t j = 0; j < n; ++j)
      rest -= *at(a, i, j) * room[n + j], terms += fabs(*at(a, i, j)) * room[2 * n + j];
    largest = fmax(largest, fmin(fabs(rest) / terms, (T)INFINITY));
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  return clkit_group_max(largest, scratch);
}

// Plain Gauss-Jordan by column operations, with a row for each work-item.
CLKIT_INLINE void invert_again(uint n, Square a, Square x, global T* swaps) {
  FOR_OWN(j, n) {
    for (size_t i = 0; i < n; ++i) *at(x, i, j) = *at(a, i, j);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (uint step = 0; step < n; ++step) {
    if (get_local_id(0) == 0) {
      uint best = step;
      for (uint j = step + 1; j < n; ++j) {
        if (fabs(*at(x, step, j)) > fabs(*at(x, step, best))) best = j;
      }
      swaps[step] = best;
      swap(at(x, step, step), at(x, step, best));
      const T pivot = *at(x, step, step);
      *at(x, step, step) = -1;
      for (uint j = 0; j < n; ++j) *at(x, step, j) /= -pivot;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_OWN(i, n) {
      if (i == step) continue;
      global T* chosen = at(x, i, swaps[step]);
      const T factor = *chosen;
      *chosen = *at(x, i, step), *at(x, i, step) = 0;
      for (size_t j = 0; j < n; ++j) *at(x, i, j) += factor * *at(x, step, j);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  FOR_OWN(j, n) {
    for (uint step = n; step-- > 0;) swap(at(x, step, j), at(x, swaps[step], j));
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// Leaves an inverse whose residual is small alone. Otherwise it tries the other way; and if that is no
// better, the first way again.
CLKIT_INLINE void improve(uint n, Square a, Square x, global T* room, local uint* scratch) {
  T enough = 16 * EPSILON;
  uint attempt = 0;
  bool is_done;
  do {
    const bool turns = attempt == 1;
    invert_again(attempt > 0 ? n : 0, turned(a, turns), turned(x, turns), room);
    const T residual = residual_of(n, turned(a, turns), turned(x, turns), room, scratch);
    is_done = residual <= enough;
    enough = residual;
  } while (!is_done && ++attempt < 3);
}
