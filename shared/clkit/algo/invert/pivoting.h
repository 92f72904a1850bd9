// What the kernels of invert share.
//
// Step s takes as its pivot the largest element of row s among the columns not yet used, and clears
// the rest of the row by column operations. That is partial pivoting on the transpose, and keeps
// every access along a row. Columns are never swapped: with column[s] as the choice of step s,
//
//     inverse[column[j]][k] = work[j][column[k]]
#pragma once

#include <clkit/cl/numbers.h>

#define EPSILON (sizeof(T) == 4 ? 0x1p-23f : 0x1p-52f)
#define SINGULAR_SENSITIVITY (0.5f / EPSILON)

#define UNUSED UINT_MAX  // in place of the step that used a column

// Where a batch starts in its buffer, and the elements from one matrix, and one row, to the next.
typedef struct {
  ulong start, matrix, row;
} Places;

CLKIT_INLINE size_t place_of(Places places, size_t matrix, size_t row) {
  return places.start + matrix * places.matrix + row * places.row;
}

// A word that orders candidates by magnitude, with the candidate's number in the low bits. That
// costs the comparison its last digits, and lets one integer maximum find the pivot. It is never 0.
CLKIT_INLINE uint pivot_key(T value, uint number, uint numbers) {
  const CLKIT_WORDS_OF(T) bits = {.value = value};
  return ((bits.words[CLKIT_WORD_COUNT(T) - 1] | 0x80000000) & ~(numbers - 1)) | number;
}

// Whether `judge` must look at a matrix. The elimination's errors, of up to about sqrt(n) roundings of the
// largest element or pivot, can hide a singular matrix only behind an inverse as large as their reciprocal.
// Few small matrices come near that, so for them there is time to look at less doubtful ones too.
CLKIT_INLINE uint is_suspect(uint n, T largest, T inverse_sum) {
  return !(largest * inverse_sum * fmax(native_sqrt((float)n), 4096.0f / n / n) < SINGULAR_SENSITIVITY);
}
