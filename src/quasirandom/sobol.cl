// Sobol's points in the order of the Gray code (Antonov and Saleev, 1979). The second dimension of the
// range picks the coordinate, which has 32 direction numbers and a row of `pitch` floats.
//
// Example defines: STEPS=16

// The XOR of the direction numbers that the bits of the index's Gray code pick. It is linear:
// sobol_bits(i ^ j) is sobol_bits(i) ^ sobol_bits(j).
CLKIT_INLINE uint sobol_bits(constant uint* directions, uint index) {
  uint bits = 0;
  for (uint code = index ^ (index >> 1); code != 0; code >>= 1, ++directions)
    bits ^= (code & 1) * *directions;
  return bits;
}

CLKIT_INLINE uint trailing_zeros(uint word) { return 31 - clz(word & -word); }

// The top 24 bits, which a float holds exactly, so that no coordinate is rounded up to 1.
#define TO_UNIT(convert, bits) (convert((bits) >> 8) * 0x1p-24f)

kernel void sobol_direct(constant uint* all_directions, global float* points, uint pitch) {
  const size_t i = get_global_id(0), axis = get_global_id(1);
  if (i < pitch) points[axis * pitch + i] = TO_UNIT(convert_float, sobol_bits(all_directions + 32 * axis, i));
}

// A work-item makes four neighbouring points, and then jumps by a power of two, STEPS times. A jump
// changes two bits of the Gray code: the one below the jump's own, and the one where the carry stops.
kernel void sobol_stepping(constant uint* all_directions, global float4* points, uint pitch) {
  constant uint* directions = all_directions + 32 * get_global_id(1);
  const uint jump = 4 * get_local_size(0), jump_bit = trailing_zeros(jump);
  uint i = get_group_id(0) * STEPS * jump + 4 * get_local_id(0);
  points += get_global_id(1) * (pitch / 4);

  const uint4 first_four = (uint4)(0, directions[0], directions[0] ^ directions[1], directions[1]);
  uint4 bits = sobol_bits(directions, i) ^ first_four;
  for (uint step = 1; step <= STEPS && i < pitch; ++step, i += jump) {
    points[i / 4] = TO_UNIT(convert_float4, bits);
    bits ^= directions[jump_bit - 1] ^ directions[jump_bit + trailing_zeros(step)];
  }
}
