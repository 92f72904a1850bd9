// Batcher's two sorting networks, on arrays of LENGTH keys. WIRES is LENGTH rounded up to a power of
// two. Every comparator puts the smaller key on the lower wire, so the wires past LENGTH act as
// infinite keys that never move, and their comparators can be left out.
// Example defines: LENGTH=100 WIRES=128 GROUP=256 ARRAYS=4

// A stage has WIRES / 2 comparators. It is named by the `size` of the sorted runs that are being made,
// and a `stride` that halves from size / 2 to 1. These two return a comparator's lower and upper wire.
CLKIT_INLINE uint2 bitonic_wires(uint comparator, uint size, uint stride) {
  const uint lower = 2 * comparator - (comparator & (stride - 1));
  // The first stage of a merge compares one run with the other's mirror image.
  return (uint2)(lower, stride == size / 2 ? lower ^ (size - 1) : lower + stride);
}

CLKIT_INLINE uint2 odd_even_wires(uint comparator, uint size, uint stride) {
  const uint wire = 2 * comparator - (comparator & (stride - 1));
  if (stride == size / 2) return (uint2)(wire, wire + stride);
  // In the later stages, the keys at both ends of a run are in place already.
  return (wire & (size - 1)) < stride ? (uint2)(WIRES) : (uint2)(wire - stride, wire);
}

// One stage for all arrays, in global memory. The end of the launch is the barrier.
kernel void bitonic_stage(global uint* keys, ulong arrays, uint size, uint stride) {
  const size_t array = get_global_id(0) / (WIRES / 2);
  const uint2 wires = bitonic_wires(get_global_id(0) % (WIRES / 2), size, stride);
  if (array >= arrays || wires.y >= LENGTH) return;
  keys += array * LENGTH;
  const uint a = keys[wires.x], b = keys[wires.y];
  keys[wires.x] = min(a, b);
  keys[wires.y] = max(a, b);
}

// All stages for ARRAYS arrays, which a group holds in local memory.
CLKIT_INLINE void sort_in_group(global uint* keys, ulong arrays, local uint* held, bool bitonic) {
  const size_t first = get_group_id(0) * ARRAYS;
  const uint own_arrays = min(arrays - first, (ulong)ARRAYS);
  keys += first * LENGTH;
  for (uint i = get_local_id(0); i < own_arrays * LENGTH; i += GROUP) held[i] = keys[i];

  for (uint size = 2; size <= WIRES; size *= 2) {
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint i = get_local_id(0); i < own_arrays * (WIRES / 2); i += GROUP) {
        const uint comparator = i % (WIRES / 2);
        const uint2 wires =
            bitonic ? bitonic_wires(comparator, size, stride) : odd_even_wires(comparator, size, stride);
        if (wires.y >= LENGTH) continue;
        local uint* array = held + i / (WIRES / 2) * LENGTH;
        const uint a = array[wires.x], b = array[wires.y];
        array[wires.x] = min(a, b);
        array[wires.y] = max(a, b);
      }
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < own_arrays * LENGTH; i += GROUP) keys[i] = held[i];
}

kernel CLKIT_GROUP(GROUP, 1) void bitonic_sort(global uint* keys, ulong arrays) {
  local uint held[ARRAYS * LENGTH];
  sort_in_group(keys, arrays, held, true);
}

kernel CLKIT_GROUP(GROUP, 1) void odd_even_sort(global uint* keys, ulong arrays) {
  local uint held[ARRAYS * LENGTH];
  sort_in_group(keys, arrays, held, false);
}
