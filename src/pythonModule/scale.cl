kernel void scale(global const float* in, global float* out, float factor, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = factor * in[i];
}
