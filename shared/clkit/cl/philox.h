// Random numbers without state: Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random
// numbers: as easy as 1, 2, 3" (2011). Each counter gives four words, so a work-item needs only a
// counter that no other uses. The types are scalars unless CLKIT_LANES is defined.
//
//     uint words[4] = {get_global_id(0), step, 0, 0};
//     clkit_philox(words, seed);
//     const float chance = clkit_uniform(words[0]);
#pragma once

#include <clkit/cl/lanes.h>

// Replaces a counter by its four random words.
CLKIT_INLINE void clkit_philox(uintn words[4], ulong seed) {
  uint key0 = (uint)seed, key1 = (uint)(seed >> 32);
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    const ulongn product0 = convert_ulongn(words[0]) * 0xD2511F53ul;
    const ulongn product1 = convert_ulongn(words[2]) * 0xCD9E8D57ul;
    words[0] = convert_uintn(product1 >> 32) ^ words[1] ^ key0;
    words[1] = convert_uintn(product1);
    words[2] = convert_uintn(product0 >> 32) ^ words[3] ^ key1;
    words[3] = convert_uintn(product0);
    key0 += 0x9E3779B9u;
    key1 += 0xBB67AE85u;
  }
}

// Above 0 and at most 1, so that its logarithm is finite.
CLKIT_INLINE floatn clkit_uniform(uintn word) { return convert_floatn(word) * 0x1p-32f + 0x1p-33f; }

// Four independent values with mean 0 and deviation 1, by the transform of Box and Muller (1958).
CLKIT_INLINE void clkit_normals(const uintn words[4], floatn normals[4]) {
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    const floatn radius = sqrt(-2 * log(clkit_uniform(words[i])));
    const floatn half_turns = 2 * clkit_uniform(words[i + 1]);
    normals[i] = radius * cospi(half_turns);
    normals[i + 1] = radius * sinpi(half_turns);
  }
}
