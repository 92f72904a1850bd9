// Three ways to count bytes into 256 counts, which start at 0.
// Example defines: COPIES=32

#define BINS 256

// Every byte is an atomic on the device's memory, and equal bytes queue for one address.
kernel void count_global(global const uchar* in, ulong n, global uint* counts) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[in[i]]);
}

// Each group counts in local memory, and adds to the result only once for each bin.
kernel void count_local(global const uchar* in, ulong n, global uint* counts) {
  local uint own[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&own[in[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) atomic_add(&counts[bin], own[bin]);
}

// Neighbouring work-items count in different copies, which lie in different banks of local memory.
// Each load brings 16 bytes.
kernel void count_copies(global const uchar* in, ulong n, global uint* counts) {
  local uint own[BINS * COPIES];
  local uint* mine = own + get_local_id(0) % COPIES;
  for (uint i = get_local_id(0); i < BINS * COPIES; i += get_local_size(0)) own[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < n / 16; i += get_global_size(0)) {
    uint4 words = ((global const uint4*)in)[i];
    for (int byte = 0; byte < 4; ++byte, words >>= 8) {
      const uint4 at = (words & 255) * COPIES;
      atomic_inc(mine + at.x);
      atomic_inc(mine + at.y);
      atomic_inc(mine + at.z);
      atomic_inc(mine + at.w);
    }
  }
  if (get_global_id(0) < n % 16) atomic_inc(mine + in[n - 1 - get_global_id(0)] * COPIES);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    uint sum = 0;
    for (uint copy = 0; copy < COPIES; ++copy) sum += own[bin * COPIES + (bin + copy) % COPIES];
    atomic_add(&counts[bin], sum);
  }
}
