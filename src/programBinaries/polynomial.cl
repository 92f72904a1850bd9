// Example defines: DEGREE=4

// 1 + x + x^2 + ... + x^DEGREE, modulo 2^32.
kernel void polynomial(global const uint* in, global uint* out, ulong n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  uint sum = 1;
  for (int power = 0; power < DEGREE; ++power) sum = sum * in[i] + 1;
  out[i] = sum;
}
