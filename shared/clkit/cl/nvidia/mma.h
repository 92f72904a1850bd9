// Tensor cores, one warp at a time: sums += a * b, where sums is 16 x 8. Ampere and later:
// CLKIT_NVIDIA_SM >= 80. All 32 lanes of the warp make each call together.
//
// Whatever the type, a has 16 rows and b has 8 columns of 32 bytes each, so k is 16 for half and
// bfloat16, 8 for tf32 and 4 for double. With g = lane / 4 and t = lane % 4, a lane holds:
//
//   sums[0], sums[1]   row g, columns 2t and 2t + 1       sums[2], sums[3]   the same of row g + 8
//   a.x, a.z           row g, 32-bit words t and t + 4    a.y, a.w           the same of row g + 8
//   b.x, b.y           column g, words t and t + 4
//
// Of doubles, it holds element t of those rows and of that column.
#pragma once

#include <clkit/cl/half.h>
#include <clkit/cl/nvidia/local_address.h>

#if CLKIT_NVIDIA_SM >= 80

#define CLKIT_MMA(shape, type, sums, a, b)                                                \
  __asm__ volatile("mma.sync.aligned." shape ".row.col.f32." type "." type                \
                   ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])           \
                   : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))

CLKIT_INLINE void clkit_mma_half(float sums[4], uint4 a, uint2 b) {
  CLKIT_MMA("m16n8k16", "f16", sums, a, b);
}

CLKIT_INLINE void clkit_mma_bfloat16(float sums[4], uint4 a, uint2 b) {
  CLKIT_MMA("m16n8k16", "bf16", sums, a, b);
}

/// Ignores the low 13 bits of each float, which biases the sums: round with clkit_to_tf32() first.
CLKIT_INLINE void clkit_mma_tf32(float sums[4], uint4 a, uint2 b) {
  CLKIT_MMA("m16n8k8", "tf32", sums, a, b);
}

CLKIT_INLINE void clkit_mma_double(double sums[4], double2 a, double b) {
#if CLKIT_NVIDIA_SM >= 90
  __asm__ volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(a.x), "d"(a.y), "d"(b));
#else
  __asm__ volatile(
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(a.x), "d"(a.y), "d"(b));
#endif
}

#define CLKIT_LDMATRIX(qualifier, words, row)                                                      \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" qualifier ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                \
                   : "r"(clkit_local_address(row))                                                 \
                   : "memory")

/// Loads four 8 x 8 blocks of 16-bit elements. Lane i gives the address of row i % 8 of block i / 8,
/// a multiple of 16. It gets word t of row g of each block.
CLKIT_INLINE uint4 clkit_ldmatrix(local const void* row) {
  uint words[4];
  CLKIT_LDMATRIX("", words, row);
  return (uint4)(words[0], words[1], words[2], words[3]);
}

/// The same, with each block transposed.
CLKIT_INLINE uint4 clkit_ldmatrix_transposed(local const void* row) {
  uint words[4];
  CLKIT_LDMATRIX(".trans", words, row);
  return (uint4)(words[0], words[1], words[2], words[3]);
}

/// The nearest float that has 11 significant bits.
CLKIT_INLINE uint clkit_to_tf32(float value) {
  uint bits;
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return bits;
}

/// 2 to the power of x in one instruction: within 2 ulps, but 0 where that is under 2^-126.
CLKIT_INLINE float clkit_quick_exp2(float x) {
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

/// Two floats, rounded to nearest and packed as they would lie in memory.
CLKIT_INLINE uint clkit_pack_half2(float first, float second) {
  uint pair;
  __asm__("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return pair;
}

CLKIT_INLINE uint clkit_pack_bfloat162(float first, float second) {
  uint pair;
  __asm__("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));
  return pair;
}

#endif
