// Between bytes and floats, without conversion instructions: NVIDIA runs most of those at an eighth of
// the rate of arithmetic, and convert_uchar16_sat_rte is a long routine on some CPUs. Words are
// little-endian.
//
// Do not build these with -cl-fast-relaxed-math, which lets the compiler drop the additions.
#pragma once

// The floats from 2^23 to 2^24 are the whole numbers. So adding this rounds a small float to the nearest
// whole number, ties to even, and leaves that number in the low bits of the sum.
#define CLKIT_ROUNDER 0x1.8p23f

// A float of this size counts its ones in its second byte, so putting a byte there adds it.
#define CLKIT_BYTE_BIAS 0x1p15f

#if CLKIT_NVIDIA_SM
// Each hexadecimal digit of `choice` picks a byte: 0 to 3 of `low`, or 4 to 7 of `high`.
CLKIT_INLINE uint clkit_pick_bytes(uint low, uint high, uint choice) {
  uint picked;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
  return picked;
}
#endif

// The four bytes of a word, each plus CLKIT_BYTE_BIAS. Sums of up to 256 of them are still exact.
CLKIT_INLINE float4 clkit_word_to_biased(uint word) {
  const uint bias = as_uint(CLKIT_BYTE_BIAS);
#if CLKIT_NVIDIA_SM
  return as_float4((uint4)(clkit_pick_bytes(word, bias, 0x7604), clkit_pick_bytes(word, bias, 0x7614),
                           clkit_pick_bytes(word, bias, 0x7624), clkit_pick_bytes(word, bias, 0x7634)));
#else
  return as_float4(convert_uint4(as_uchar4(word)) << 8 | bias);
#endif
}

CLKIT_INLINE float4 clkit_word_to_floats(uint word) { return clkit_word_to_biased(word) - CLKIT_BYTE_BIAS; }

// Rounds four floats from 0 to 255 into the bytes of a word.
CLKIT_INLINE uint clkit_floats_to_word(float4 values) {
  const uint4 rounded = as_uint4(values + CLKIT_ROUNDER);
#if CLKIT_NVIDIA_SM
  return clkit_pick_bytes(clkit_pick_bytes(rounded.x, rounded.y, 0x40),
                          clkit_pick_bytes(rounded.z, rounded.w, 0x40), 0x5410);
#else
  return as_uint(convert_uchar4(rounded));
#endif
}

// The same for four words. A CPU does them with one vector.
CLKIT_INLINE float16 clkit_words_to_biased(uint4 words) {
#if CLKIT_CPU
  return as_float16(convert_uint16(as_uchar16(words)) << 8 | as_uint(CLKIT_BYTE_BIAS));
#else
  return (float16)(clkit_word_to_biased(words.x), clkit_word_to_biased(words.y),
                   clkit_word_to_biased(words.z), clkit_word_to_biased(words.w));
#endif
}

CLKIT_INLINE uint4 clkit_floats_to_words(float16 values) {
#if CLKIT_CPU
  return as_uint4(convert_uchar16(as_uint16(values + CLKIT_ROUNDER)));
#else
  return (uint4)(clkit_floats_to_word(values.lo.lo), clkit_floats_to_word(values.lo.hi),
                 clkit_floats_to_word(values.hi.lo), clkit_floats_to_word(values.hi.hi));
#endif
}
