// Each work-item adds one element.
kernel void add(global const float* a, global const float* b, global float* c, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];  // the range is rounded up to whole groups
}

// Each work-item adds four, with one 16-byte access to each buffer. The last may have fewer left.
kernel void add4(global const float* a, global const float* b, global float* c, ulong n) {
  const size_t i = get_global_id(0);
  if (4 * i + 4 <= n) {
    ((global float4*)c)[i] = ((global const float4*)a)[i] + ((global const float4*)b)[i];
  } else {
    for (size_t j = 4 * i; j < n; ++j) c[j] = a[j] + b[j];
  }
}
