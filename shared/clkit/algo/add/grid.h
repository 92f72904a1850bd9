// From the number of a step (an element, a vector or a tile) to its place in a, b and c. The number
// is read as digits, one for each axis, whose bases are the axes' lengths in steps.
#pragma once

#define MOST_AXES 6

enum { A, B, C };

typedef struct {
  uint base, multiplier, shift, unused;
  ulong steps[3];
} Digit;

typedef struct {
  Digit digits[MOST_AXES];
  ulong offsets[3], row_strides[3], column_strides[3];
  uint rank, count, rows, columns;
} Grid;

typedef struct {
  global const T *a, *b;
  global T* c;
  uint column, row;  // the two innermost digits
} Place;

CLKIT_INLINE Place locate(global const T* a, global const T* b, global T* c, const Grid* grid, uint number) {
  Place place = {a + grid->offsets[A], b + grid->offsets[B], c + grid->offsets[C], 0, 0};
#pragma unroll
  for (uint axis = 0; axis < MOST_AXES; ++axis) {
    if (axis >= grid->rank) continue;
    const Digit digit = grid->digits[axis];
    // number / base. GPUs have no instruction for it.
    const uint rest = (mul_hi(number, digit.multiplier) + number) >> digit.shift;
    const uint index = number - rest * digit.base;
    place.a += index * digit.steps[A];
    place.b += index * digit.steps[B];
    place.c += index * digit.steps[C];
    if (axis == 0) place.column = index;
    if (axis == 1) place.row = index;
    number = rest;
  }
  return place;
}

#define AT(operand, row, column) ((row)*grid.row_strides[operand] + (column)*grid.column_strides[operand])
