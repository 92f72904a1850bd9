// The kernels' side of pieces.hpp.
#pragma once

/// How many of n elements lie in the `length` that begin at `start`.
CLKIT_INLINE uint elements_from(ulong start, uint length, ulong n) {
  return start < n ? min(n - start, (ulong)length) : 0;
}
