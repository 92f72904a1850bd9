// Half-precision numbers that a kernel holds in a ushort. For every device, also without cl_khr_fp16.
#pragma once

CLKIT_INLINE float clkit_from_half(ushort bits) {
#ifdef __F16C__
  return __builtin_load_halff((const half*)&bits);
#else
  return vload_half(0, (const half*)&bits);
#endif
}

/// Rounds to nearest, ties to even.
CLKIT_INLINE ushort clkit_to_half(float value) {
  ushort bits;
#ifdef __F16C__
  __builtin_store_halff(value, (half*)&bits);  // one instruction, where PoCL's vstore_half takes dozens
#else
  vstore_half(value, 0, (half*)&bits);
#endif
  return bits;
}
