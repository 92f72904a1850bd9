// Work-items read 16-byte vectors and count with local atomics. With NVIDIA's 32 copies, each lane of a
// warp has a bank of local memory to itself, so equal bytes are counted as fast as random ones.
// Interface: 3
// Example defines: FLOATING=0 DENSE=1 IS_ARRAY=1 GROUP=256 BYTES=64 COUNTERS=8192 COPIES=32
// Example defines: FLOATING=1 DENSE=0 IS_ARRAY=0 GROUP=256 BYTES=64 COUNTERS=8192 COPIES=32

#include "histogram.h"

#if CLKIT_NVIDIA_SM
#include <clkit/cl/atomics.h>
#endif

#if IS_ARRAY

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

CLKIT_INLINE void count_line(const Tally* tally, const Inputs* inputs, const Grid* grid, ulong start,
                             ulong n) {
  const ulong in_offset = grid->start.of[FIRST_ARRAY] + start;
  global const T* in = (global const T*)inputs->array0 + in_offset;

  // The few elements before the first aligned vector, and after the last.
  const size_t head = min(n, (ulong)(-(size_t)in / sizeof(T) % LANES)), vectors = (n - head) / LANES;
  for (size_t i = get_global_id(0); i < n - vectors * LANES; i += get_global_size(0)) {
    count_value(tally, in[i < head ? i : i + vectors * LANES], 0);
  }

  global const uint4* body = (global const uint4*)(in + head);
  size_t i = get_group_id(0) * GROUP * VECTORS + get_local_id(0);
  for (; i + (VECTORS - 1) * GROUP < vectors; i += get_global_size(0) * VECTORS) {
    uint4 batch[VECTORS];
#pragma unroll
    for (uint item = 0; item < VECTORS; ++item) batch[item] = body[i + item * GROUP];
#pragma unroll
    for (uint item = 0; item < VECTORS; ++item) count_vector(tally, batch[item]);
  }
  for (; i < vectors; i += GROUP) count_vector(tally, body[i]);
}

#else

#define BATCH 8

CLKIT_INLINE void count_line(const Tally* tally, const Inputs* inputs, const Grid* grid, ulong start,
                             ulong n) {
  for (ulong i = get_group_id(0) * GROUP * BATCH + get_local_id(0); i < n; i += get_global_size(0) * BATCH) {
    T batch[BATCH];
#pragma unroll
    for (uint item = 0; item < BATCH; ++item)
      batch[item] = element_of(inputs, grid, start + min(i + item * GROUP, n - 1));
#pragma unroll
    for (uint item = 0; item < BATCH; ++item) {
      if (i + item * GROUP < n) count_value(tally, batch[item], get_local_id(0));
    }
  }
}

#endif

/// `zeros` is null, or a word for the arrivals and then room for the counts. The last group leaves it all 0.
kernel CLKIT_GROUP(GROUP, 1) void count(INPUT_PARAMETERS Grid grid, ulong n, Bins bins,
                                        global const float* edges, global uint* counts, ulong counts_offset,
                                        uint count_words, global uint* zeros) {
  local uint counters[COUNTERS];
  const Inputs inputs = INPUTS;
  counts += counts_offset;
  const Tally tally = begin_tally(bins, edges, counters, zeros ? zeros + 1 : counts, count_words);
  count_line(&tally, &inputs, &grid, get_group_id(1) * n, n);
  end_tally(&tally);
#if CLKIT_NVIDIA_SM
  if (!zeros || !clkit_arrives_last(zeros, counters)) return;
  for (uint i = get_local_id(0); i < bins.count * count_words; i += GROUP)
    counts[i] = atomic_xchg(zeros + 1 + i, 0);
#endif
}
