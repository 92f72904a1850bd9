// Stream compaction, here of the odd values. The exclusive scan of the flags is each one's place.

kernel void flag_odd(global const uint* in, ulong n, global uint* flags) {
  const size_t i = get_global_id(0);
  if (i < n) flags[i] = in[i] % 2;
}

kernel void scatter_odd(global const uint* in, ulong n, global const uint* places, global uint* out,
                        global ulong* count) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  if (in[i] % 2) out[places[i]] = in[i];
  if (i == n - 1) *count = places[i] + in[i] % 2;
}
