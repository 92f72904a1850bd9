// y = a * x for a row-major matrix of m x n.

// A work-item for each row. At any moment, neighbours read addresses a whole row apart.
kernel void row_per_item(global const float* a, global const float* x, global float* y, ulong m, ulong n) {
  const size_t row = get_global_id(0);
  if (row >= m) return;
  float sum = 0;
  for (size_t j = 0; j < n; ++j) sum += a[row * n + j] * x[j];
  y[row] = sum;
}

// A group for each row, whose size is a power of two. Neighbours read neighbouring elements, and then
// add up their sums in a tree.
kernel void row_per_group(global const float* a, global const float* x, global float* y, ulong n,
                          local float* sums) {
  const size_t row = get_group_id(0), id = get_local_id(0);
  float sum = 0;
  for (size_t j = id; j < n; j += get_local_size(0)) sum += a[row * n + j] * x[j];
  sums[id] = sum;
  for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) sums[id] += sums[id + active];
  }
  if (id == 0) y[row] = sums[0];
}
