// Work-items read 16-byte vectors and count with local atomics. With NVIDIA's 32 copies, each lane of a
// warp has a bank of local memory to itself, so equal bytes are counted as fast as random ones.
// Interface: 2
// Example defines: FLOATING=0 GROUP=256 BYTES=64 COUNTERS=8192 COPIES=32
// Example defines: FLOATING=1 GROUP=256 BYTES=64 COUNTERS=8192 COPIES=32

#include "histogram.h"

#define VECTORS (BYTES / 16)
#define LANES (16 / sizeof(T))

CLKIT_INLINE void count_word(const Tally* tally, uint word) {
#if FLOATING
  count_value(tally, as_float(word), get_local_id(0));
#else
#pragma unroll
  for (uint shift = 0; shift < 32; shift += 8) count_value(tally, word >> shift, get_local_id(0));
#endif
}

CLKIT_INLINE void count_vector(const Tally* tally, uint4 words) {
  count_word(tally, words.x);
  count_word(tally, words.y);
  count_word(tally, words.z);
  count_word(tally, words.w);
}

kernel CLKIT_GROUP(GROUP, 1) void count(global const T* in, ulong in_offset, ulong n, Bins bins,
                                        global const float* edges, global uint* counts, ulong counts_offset,
                                        uint count_words) {
  local uint counters[COUNTERS];
  const Tally tally = begin_tally(bins, edges, counters, counts + counts_offset, count_words);
  in_offset += get_group_id(1) * n;
  in += in_offset;

  // The few elements before the first aligned vector, and after the last.
  const size_t head = min(n, -in_offset % LANES), vectors = (n - head) / LANES;
  for (size_t i = get_global_id(0); i < n - vectors * LANES; i += get_global_size(0)) {
    count_value(&tally, in[i < head ? i : i + vectors * LANES], 0);
  }

  global const uint4* body = (global const uint4*)(in + head);
  size_t i = get_group_id(0) * GROUP * VECTORS + get_local_id(0);
  for (; i + (VECTORS - 1) * GROUP < vectors; i += get_global_size(0) * VECTORS) {
    uint4 batch[VECTORS];
#pragma unroll
    for (uint item = 0; item < VECTORS; ++item) batch[item] = body[i + item * GROUP];
#pragma unroll
    for (uint item = 0; item < VECTORS; ++item) count_vector(&tally, batch[item]);
  }
  for (; i < vectors; i += GROUP) count_vector(&tally, body[i]);
  end_tally(&tally);
}
