kernel void add(global const float* a, global const float* b, global float* c, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}
