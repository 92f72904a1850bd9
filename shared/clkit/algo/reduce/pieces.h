// The kernels' side of pieces.hpp.
#pragma once

/// How many of n elements lie in the `length` that begin at `start`.
CLKIT_INLINE uint elements_from(ulong start, uint length, ulong n) {
  return start < n ? min(n - start, (ulong)length) : 0;
}

#if CLKIT_NVIDIA_SM
#define L2_LINE 128

/// The group asks the L2 cache for a later piece of an array. That keeps the memory busy while groups
/// wait for each other, and the group that takes the piece has it soon.
CLKIT_INLINE void prefetch_piece(global const void* array, ulong array_bytes, uint piece, uint piece_bytes) {
  const ulong start = (ulong)piece * piece_bytes;
  if (start + piece_bytes > array_bytes) return;
  for (uint i = get_local_id(0) * L2_LINE; i < piece_bytes; i += GROUP * L2_LINE) {
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((global const char*)array + start + i));
  }
}
#endif
