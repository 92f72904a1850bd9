// One pass of a radix sort, in three ways. Between a pass's two kernels, the host scans `places`.
// Keys are handled as their bits, of type BITS.
// Example defines: BITS=uint FLOATING=1 SIGNED=0 DESCENDING=0 DIGIT_BITS=4 RUN=32 GROUP=256 EACH=7
// Example defines: BITS=ulong FLOATING=0 SIGNED=1 DESCENDING=1 DIGIT_BITS=4 RUN=32 GROUP=256 EACH=7

#define CLKIT_GROUP_SIZE GROUP
#include <clkit/cl/collectives.h>

#define SIGN ((BITS)1 << (8 * sizeof(BITS) - 1))
#define DIGITS (1 << DIGIT_BITS)

// An unsigned integer that ascends in the order wanted.
CLKIT_INLINE BITS ordinal(BITS key) {
#if FLOATING
  // A float is a sign and a magnitude. NaN, whose magnitude is above infinity's, goes last.
  const BITS magnitude = key & ~SIGN, infinity = sizeof(BITS) == 4 ? 0x7f800000 : 0x7ff0000000000000;
  key = magnitude > infinity ? ~(BITS)0 : key & SIGN ? SIGN - magnitude : SIGN + magnitude;
#elif SIGNED
  key ^= SIGN;
#endif
  return DESCENDING ? ~key : key;
}

// By one bit. `places` has an element for each key and one more, in which the scan leaves the total.
kernel void flag_zeros(global const BITS* keys, ulong n, uint shift, global uint* places) {
  const size_t i = get_global_id(0);
  if (i < n) places[i] = ~ordinal(keys[i]) >> shift & 1;
}

kernel void split(global const BITS* keys, ulong n, uint shift, global const uint* places, global BITS* out) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const uint zeros_before = places[i], all_zeros = places[n];
  out[ordinal(keys[i]) >> shift & 1 ? all_zeros + (i - zeros_before) : zeros_before] = keys[i];
}

// By a digit of several bits. Each work-item takes a run of keys. `places` has a row for each digit
// and a column for each run, so its scan says where each run's keys of each digit start.
CLKIT_INLINE uint digit_of(BITS key, uint shift) { return (ordinal(key) >> shift) % DIGITS; }

kernel void count_runs(global const BITS* keys, ulong n, uint shift, global uint* places) {
  const size_t run = get_global_id(0), runs = (n + RUN - 1) / RUN;
  if (run >= runs) return;
  uint counts[DIGITS] = {0};
  for (size_t i = run * RUN; i < (run + 1) * RUN && i < n; ++i) ++counts[digit_of(keys[i], shift)];
  for (uint digit = 0; digit < DIGITS; ++digit) places[digit * runs + run] = counts[digit];
}

kernel void move_runs(global const BITS* keys, ulong n, uint shift, global const uint* places,
                      global BITS* out) {
  const size_t run = get_global_id(0), runs = (n + RUN - 1) / RUN;
  if (run >= runs) return;
  uint next[DIGITS];
  for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = places[digit * runs + run];
  for (size_t i = run * RUN; i < (run + 1) * RUN && i < n; ++i)
    out[next[digit_of(keys[i], shift)]++] = keys[i];
}

// The same with a column for each group's block, which is put in order before it is written.
#define BLOCK (GROUP * EACH)

kernel CLKIT_GROUP(GROUP, 1) void count_blocks(global const BITS* keys, ulong n, uint shift,
                                               global uint* places) {
  local uint counts[DIGITS];
  const size_t id = get_local_id(0), start = get_group_id(0) * BLOCK;
  if (id < DIGITS) counts[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = start + id; i < start + BLOCK && i < n; i += GROUP)
    atomic_inc(&counts[digit_of(keys[i], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < DIGITS) places[id * get_num_groups(0) + get_group_id(0)] = counts[id];
}

// flag_zeros, the scan and split, all in local memory.
CLKIT_INLINE void split_block(local BITS* block, uint length, uint bit, local uint* scratch) {
  const uint first = get_local_id(0) * EACH;
  BITS own[EACH];
  uint zeros = 0, all_zeros;
  for (uint i = 0; i < EACH; ++i) {
    if (first + i >= length) continue;
    own[i] = block[first + i];
    zeros += ~ordinal(own[i]) >> bit & 1;
  }
  uint zeros_before = clkit_group_scan_sum(zeros, &all_zeros, scratch);
  for (uint i = 0; i < EACH; ++i) {
    if (first + i >= length) continue;
    block[ordinal(own[i]) >> bit & 1 ? all_zeros + (first + i - zeros_before) : zeros_before++] = own[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel CLKIT_GROUP(GROUP, 1) void move_blocks(global const BITS* keys, ulong n, uint shift,
                                              global const uint* places, global BITS* out) {
  local BITS block[BLOCK];
  local uint to_place[DIGITS];
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t start = get_group_id(0) * BLOCK;
  const uint id = get_local_id(0), length = min(n - start, (ulong)BLOCK);
  for (uint i = id; i < length; i += GROUP) block[i] = keys[start + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bit = shift; bit < shift + DIGIT_BITS; ++bit) split_block(block, length, bit, scratch);

  // The first key of each digit notes how far all keys of that digit move.
  for (uint i = id; i < length; i += GROUP) {
    const uint digit = digit_of(block[i], shift);
    if (i == 0 || digit != digit_of(block[i - 1], shift)) {
      to_place[digit] = places[digit * get_num_groups(0) + get_group_id(0)] - i;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id; i < length; i += GROUP) out[to_place[digit_of(block[i], shift)] + i] = block[i];
}
