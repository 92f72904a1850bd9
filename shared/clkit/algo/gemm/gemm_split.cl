// Splits the floats of an operand for Precision::split, into aligned rows that have k along them. A group
// does one square of SIDE x SIDE.
//
// Interface: 1
// Example defines: CLKIT_NVIDIA_SM=80 K_DOWN=0 GROUP=256 SIDE=64
// Example defines: CLKIT_NVIDIA_SM=80 K_DOWN=1 GROUP=256 SIDE=64

#include <clkit/cl/nvidia/mma.h>

#define ROWS_AT_ONCE (GROUP / SIDE)
#define PASSES (SIDE / ROWS_AT_ONCE)

// A float x is high + low, where high has the 11 bits of tf32. Then
//
//     a * b = a.high * b.high + (a.high * b.low + a.low * b.high) + a term too small to matter.
//
// The bracket is 2^11 times smaller than the product, so bfloat16 is precise enough for it, and twice
// as fast as tf32. It is the dot product of a's pair (high, low) with b's pair (low, high).
CLKIT_INLINE void store_split(global uint* row, uint k, float x, bool is_b) {
  // Rounding must not make a finite value infinite, and an infinite one needs no correction.
  const float largest_tf32 = 0x1.ffcp127f, largest_bfloat16 = 0x1.fep127f;
  const float high = isfinite(x) ? as_float(clkit_to_tf32(clamp(x, -largest_tf32, largest_tf32))) : x;
  const float rough = clamp(high, -largest_bfloat16, largest_bfloat16), low = x - high;
  const uint pair = is_b ? clkit_pack_bfloat162(low, rough) : clkit_pack_bfloat162(rough, low);

  const uint place = k / 16 * 32 + k % 16;
  row[place] = isnan(x) ? 0x7fffffff : as_uint(high);
  row[place + 16] = isfinite(x) ? pair : 0;
}

// `side` is m or n. Each row gets `padded_k` floats, with zeros after the first k.
CLKIT_GROUP(GROUP, 1)
kernel void split(global const float* stored, ulong offset, ulong leading, ulong stride, uint side, uint k,
                  global uint* words, uint padded_k, int is_b) {
  const uint across = (padded_k + SIDE - 1) / SIDE, down = (side + SIDE - 1) / SIDE, square = get_group_id(0);
  const uint first_k = square % across * SIDE, first_i = square / across % down * SIDE;
  const ulong matrix = square / across / down;
  const uint x = (uint)get_local_id(0) % SIDE, y = (uint)get_local_id(0) / SIDE;

  const uint row = (K_DOWN ? first_k : first_i) + y, column = (K_DOWN ? first_i : first_k) + x;
  const uint rows = K_DOWN ? k : side, columns = K_DOWN ? side : k;
  global const float* from = stored + offset + matrix * stride + row * leading + column;
  float values[PASSES];
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) {
    const bool inside = row + pass * ROWS_AT_ONCE < rows && column < columns;
    values[pass] = inside ? from[pass * ROWS_AT_ONCE * leading] : 0;
  }

#if K_DOWN
  local float turned[SIDE][SIDE + 1];
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) turned[x][y + pass * ROWS_AT_ONCE] = values[pass];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) values[pass] = turned[y + pass * ROWS_AT_ONCE][x];
#endif

  if (first_k + x >= padded_k) return;
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) {
    const uint i = first_i + y + pass * ROWS_AT_ONCE;
    if (i >= side) break;
    const ulong row_start = (matrix * side + i) * padded_k;
    store_split(words + 2 * row_start, first_k + x, values[pass], is_b);
  }
}
