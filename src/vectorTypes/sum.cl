// Sums 32-bit words into totals of 64 bits. The work-items share TOTALS of them, since atomics on a
// single address would have to take turns.
//
// Example defines: RUN=16 TOTALS=256

// Neighbouring work-items read neighbouring vectors. Alone in its group, as on a CPU, one reads a stretch.
CLKIT_INLINE ulong sum_own_words(global const uint4* words, uint n) {
  const size_t first = get_group_id(0) * RUN * get_local_size(0) + get_local_id(0);
  ulong sum = 0;
#pragma unroll 8
  for (size_t step = 0; step < RUN; ++step) {
    const size_t i = first + step * get_local_size(0);
    if (i < n) sum += (ulong)words[i].x + words[i].y + words[i].z + words[i].w;
  }
  return sum;
}

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void sum_atomic64(global const uint4* words, global ulong* totals, uint n) {
  atom_add(&totals[get_global_id(0) % TOTALS], sum_own_words(words, n));
}
#endif

// Every device has 32-bit atomics. The work-item whose addition wraps the low word passes on the carry,
// so the total is right once all have finished.
kernel void sum_with_carry(global const uint4* words, global ulong* totals, uint n) {
  const ulong sum = sum_own_words(words, n);
  global uint* halves = (global uint*)&totals[get_global_id(0) % TOTALS];  // little-endian
  const uint low = (uint)sum, before = atomic_add(&halves[0], low);
  atomic_add(&halves[1], (uint)(sum >> 32) + (before + low < before));
}
