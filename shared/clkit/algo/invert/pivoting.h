// What the kernels of invert share.
//
// Step s takes as its pivot the largest element of row s among the columns not yet used, and clears
// the rest of the row by column operations. That is partial pivoting on the transpose, and keeps
// every access along a row. Columns are never swapped: with column[s] as the choice of step s,
//
//     inverse[column[j]][k] = work[j][column[k]]
#pragma once

#define EPSILON (sizeof(T) == 4 ? 0x1p-23f : 0x1p-52f)
#define SINGULAR_SENSITIVITY (0.5f / EPSILON)

#define UNUSED UINT_MAX  // in place of the step that used a column

// A word that orders candidates by magnitude, with the candidate's number in the low bits. That
// costs the comparison its last digits, and lets one integer maximum find the pivot. It is never 0.
CLKIT_INLINE uint pivot_key(T value, uint number, uint numbers) {
#if DOUBLE
  const uint magnitude = as_ulong(value) >> 32;
#else
  const uint magnitude = as_uint(value);
#endif
  return ((magnitude | 0x80000000) & ~(numbers - 1)) | number;
}
