// Makes and checks arrays that are too long to go through the host. A check counts its faults.

uint scrambled(ulong i) {
  i = (i + 1) * 0x9e3779b97f4a7c15;
  return (i ^ i >> 29) * 0xbf58476d1ce4e5b9 >> 32;
}

kernel void make_random(global uint* out, ulong n, uint mask) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = scrambled(i) & mask;
}

kernel void make_indices(global uint* out, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = i;
}

kernel void check_scan(global const uint* sums, ulong n, uint mask, global uint* faults) {
  const size_t i = get_global_id(0);
  if (i < n && sums[i] != (i ? sums[i - 1] : 0) + (scrambled(i) & mask)) atomic_inc(faults);
}

// `ends` is the inclusive scan of the lowest bits.
kernel void check_odd(global const uint* kept, ulong n, global const uint* ends, global uint* faults) {
  const size_t i = get_global_id(0);
  if (i < n && scrambled(i) % 2 && kept[ends[i] - 1] != scrambled(i)) atomic_inc(faults);
}

// Pairs that all come from the input and strictly ascend are its stable sort.
kernel void check_pairs(global const uint* keys, ulong n, global const uint* indices, global uint* faults) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const bool ascends = i == 0 || upsample(keys[i - 1], indices[i - 1]) < upsample(keys[i], indices[i]);
  if (!ascends || indices[i] >= n || keys[i] != scrambled(indices[i])) atomic_inc(faults);
}

kernel void check_equal(global const uint* a, ulong n, global const uint* b, global uint* faults) {
  const size_t i = get_global_id(0);
  if (i < n && a[i] != b[i]) atomic_inc(faults);
}
