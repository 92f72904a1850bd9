// bfloat16 is the upper half of a float. Kernels hold it in a ushort. For every device.
#pragma once

CLKIT_INLINE float clkit_from_bfloat16(ushort bits) { return as_float((uint)bits << 16); }

/// Rounds to nearest, ties to even.
CLKIT_INLINE ushort clkit_to_bfloat16(float value) {
  const uint bits = as_uint(value), rounded = bits + 0x7fff + (bits >> 16 & 1);
  return (isnan(value) ? 0x7fc00000 : rounded) >> 16;
}

/// The same, for eight at once.
CLKIT_INLINE float8 clkit_from_bfloat16x8(ushort8 bits) { return as_float8(convert_uint8(bits) << 16); }

CLKIT_INLINE ushort8 clkit_to_bfloat16x8(float8 values) {
  const uint8 bits = as_uint8(values);
  return convert_ushort8(select((bits + 0x7fff + (bits >> 16 & 1)) >> 16, (uint8)0x7fc0, isnan(values)));
}
