// One equation, scaled so that its diagonal is 1: lower * x[before] + x[own] + upper * x[after] = right.
#pragma once

typedef struct {
  float lower, upper, right;
} Row;

CLKIT_INLINE Row scaled_row(float lower, float diagonal, float upper, float right) {
  const float scale = 1 / diagonal;
  return (Row){lower * scale, upper * scale, right * scale};
}

// x = 0, which stands for the rows past either end of a system.
CLKIT_INLINE Row empty_row(void) { return (Row){0, 0, 0}; }

// Subtracts the two neighbouring rows, which leaves this one tied to the unknowns beyond them.
CLKIT_INLINE Row skip_neighbours(Row before, Row own, Row after) {
  return scaled_row(-own.lower * before.lower, 1 - own.lower * before.upper - own.upper * after.lower,
                    -own.upper * after.upper, own.right - own.lower * before.right - own.upper * after.right);
}

CLKIT_INLINE float solve_row(Row row, float before, float after) {
  return row.right - row.lower * before - row.upper * after;
}
