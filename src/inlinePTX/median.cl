// The median of each run of 32 numbers. The run's work-items, its lanes, settle it one bit at a time,
// and each bit needs them to count how many of them meet a condition. METHOD picks the way to count.
//
// Example defines: METHOD=LOCAL_MEMORY GROUP=64
// Example defines: METHOD=SHUFFLE GROUP=256 CLKIT_NVIDIA_SM=90
// Example defines: METHOD=REDUX GROUP=256 CLKIT_NVIDIA_SM=90
// Example defines: METHOD=BALLOT GROUP=256 CLKIT_NVIDIA_SM=90

#define LOCAL_MEMORY 1
#define SHUFFLE 2
#define REDUX 3
#define BALLOT 4

#define LANES 32

#if METHOD == LOCAL_MEMORY

// Any device: each lane adds the count of the lane 16 away, then 8, 4, 2 and 1.
uint count_lanes(uint condition, local uint* counts) {
  const uint item = get_local_id(0);
  uint count = condition;
  for (uint distance = LANES / 2; distance > 0; distance /= 2) {
    counts[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    count += counts[item ^ distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return count;
}

#elif METHOD == SHUFFLE

// The same sums, but a run is one warp, whose lanes can read each other's registers.
uint count_lanes(uint condition) {
  uint count = condition;
  for (uint distance = LANES / 2; distance > 0; distance /= 2) {
    uint other;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(other)
                     : "r"(count), "r"(distance));
    count += other;
  }
  return count;
}

#elif METHOD == REDUX

// From Ampere on, one instruction adds up a warp's integers.
uint count_lanes(uint condition) {
  uint count;
  __asm__ volatile("redux.sync.add.u32 %0, %1, 0xffffffff;" : "=r"(count) : "r"(condition));
  return count;
}

#else

// A vote gives one bit for each lane. No constraint names a predicate, so the braces declare one.
uint count_lanes(uint condition) {
  uint votes;
  __asm__ volatile("{ .reg .pred yes; setp.ne.u32 yes, %1, 0; vote.sync.ballot.b32 %0, yes, 0xffffffff; }"
                   : "=r"(votes)
                   : "r"(condition));
  return popcount(votes);
}

#endif

// The upper median is the largest number that at most half of the run lies below.
kernel CLKIT_GROUP(GROUP, 1) void medians(global const ushort* numbers, global ushort* results, ulong runs) {
  const size_t i = get_global_id(0);
  const bool inside = i / LANES < runs;  // no early return: every lane must reach every count
  const uint own = inside ? numbers[i] : 0;
#if METHOD == LOCAL_MEMORY
  local uint counts[GROUP];
#endif

  uint median = 0;
  for (uint bit = 1 << 15; bit > 0; bit /= 2) {
#if METHOD == LOCAL_MEMORY
    const uint below = count_lanes(own < median + bit, counts);
#else
    const uint below = count_lanes(own < median + bit);
#endif
    if (below <= LANES / 2) median += bit;
  }
  if (inside && i % LANES == 0) results[i / LANES] = median;
}
