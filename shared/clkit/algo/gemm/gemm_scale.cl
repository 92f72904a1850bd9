// c = beta * c: all that is left of a product whose k or alpha is 0.
// Example defines: STORED=float REAL=float BFLOAT16=0 HALF=0
// Example defines: STORED=ushort REAL=float BFLOAT16=1 HALF=0
// Example defines: STORED=half REAL=float BFLOAT16=0 HALF=1

kernel void scale(ulong n, REAL beta, global STORED* c, ulong offset, ulong leading, ulong stride) {
  if (get_global_id(0) >= n) return;
  c += offset + get_global_id(2) * stride + get_global_id(1) * leading + get_global_id(0);
#if HALF
  vstore_half(beta == 0 ? 0 : beta * vload_half(0, c), 0, c);
#elif BFLOAT16
  const float value = beta == 0 ? 0 : beta * as_float((uint)*c << 16);
  const uint bits = as_uint(value);
  *c = isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;  // to nearest, ties to even
#else
  *c = beta == 0 ? 0 : beta * *c;
#endif
}
