// Scales an array, eight values to a work-item.

kernel void scale_float(global const float8* restrict in, global float8* restrict out, float factor, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = factor * in[i];
}

// Every device can load and store half, converting to and from float, without cl_khr_fp16.
// The conversions work on a private copy, so that memory is reached 16 bytes at a time.
kernel void scale_half(global const half* restrict in, global half* restrict out, float factor, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  ushort8 bits = ((global const ushort8*)in)[i];
  vstore_half8(factor * vload_half8(0, (const half*)&bits), 0, (half*)&bits);
  ((global ushort8*)out)[i] = bits;
}
