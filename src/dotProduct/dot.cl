// Each group leaves the sum of its share of the products. The group's size is a power of two.
kernel void partial_dots(global const float* a, global const float* b, ulong n, local float* sums,
                         global float* partials) {
  // First each work-item sums its own products, in a register.
  float sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];

  // Then the group meets in local memory. In each round, the lower half adds the upper half's sums.
  const size_t id = get_local_id(0);
  sums[id] = sum;
  for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // outside the `if`: every work-item must reach it
    if (id < active) sums[id] += sums[id + active];
  }
  if (id == 0) partials[get_group_id(0)] = sums[0];
}
