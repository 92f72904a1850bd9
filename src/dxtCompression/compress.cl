// A work-item for each block. README.md derives the score that the searches use.
#include "fit.h"

// Three cuts split the ranked pixels into four clusters. Their order does not matter. They are packed as
// three hexadecimal digits.
#define CUT_BITS 0xfff

// For two cuts, the factor of the score at each third.
typedef union {
  float16 all;
  float each[16];
} Gains;

// The sums of the first 0 to 15 ranked pixels.
typedef struct {
  float red[16], green[16], blue[16];
} Prefixes;

CLKIT_INLINE float3 prefix(const Prefixes* sums, int count) {
  return (float3)(sums->red[count], sums->green[count], sums->blue[count]);
}

CLKIT_INLINE void sum_prefixes(Block block, int16 ranks, Prefixes* sums) {
#pragma unroll
  for (int count = 0; count < 16; ++count) {
    const float3 total = weighted_sum(block, one_if(ranks < count));
    sums->red[count] = total.x;
    sums->green[count] = total.y;
    sums->blue[count] = total.z;
  }
}

CLKIT_INLINE float16 places_of(int16 ranks, int cuts) {
  return (one_if(ranks >= cuts >> 8) + one_if(ranks >= (cuts >> 4 & 15)) + one_if(ranks >= (cuts & 15))) *
         (1.0f / 3);
}

// Floats that are not negative are ordered like their bits. With the cuts in a score's lowest bits, one
// max keeps both the best score and where it was found.
CLKIT_INLINE int tagged(float score, int cuts) { return (as_int(score) & ~CUT_BITS) | cuts; }

// Each candidate sums its 16 pixels again.
CLKIT_INLINE int search_direct(Block block, int16 ranks, constant Gains* gains) {
  int best = 0;
  for (int i = 0; i < 16; ++i) {
    for (int j = i; j < 16; ++j) {
      for (int k = j; k < 16; ++k) {
        const int cuts = i << 8 | j << 4 | k;
        best = max(best,
                   tagged(squared(weighted_sum(block, 3 * places_of(ranks, cuts))) * gains[cuts >> 4].each[k],
                          cuts));
      }
    }
  }
  return best & CUT_BITS;
}

// Each candidate adds three prefix sums.
CLKIT_INLINE int search_prefixes(Block block, int16 ranks, constant Gains* gains) {
  Prefixes sums;
  sum_prefixes(block, ranks, &sums);
  int best = 0;
#if CLKIT_CPU
  // A vector takes all 16 third cuts. Those before the second only repeat other candidates.
  const float16 red = vload16(0, sums.red), green = vload16(0, sums.green), blue = vload16(0, sums.blue);
  int16 lane_best = 0;
  for (int i = 0; i < 16; ++i) {
    for (int j = i; j < 16; ++j) {
      const float3 two = prefix(&sums, i) + prefix(&sums, j);
      const float16 r = red + two.x, g = green + two.y, b = blue + two.z;
      const float16 scores = (r * r + g * g + b * b) * gains[i << 4 | j].all;
      lane_best = max(lane_best, (as_int16(scores) & ~CUT_BITS) | (i << 8 | j << 4) | LANES);
    }
  }
  best = as_int(greatest(as_float16(lane_best)));
#else
  // Unrolling the two inner loops keeps their sums in registers, of which only NVIDIA has enough.
  for (int i = 0; i < 16; ++i) {
    const float3 one = prefix(&sums, i);
    int best_here = 0;
#if CLKIT_NVIDIA_SM
#pragma unroll
#endif
    for (int j = 0; j < 16; ++j) {
      if (j < i) continue;
      const float3 two = one + prefix(&sums, j);
      const Gains row = {gains[16 * i + j].all};
#if CLKIT_NVIDIA_SM
#pragma unroll
#endif
      for (int k = 0; k < 16; ++k) {
        const int cuts = j << 4 | k;
        if (k >= j) best_here = max(best_here, tagged(squared(two + prefix(&sums, k)) * row.each[k], cuts));
      }
    }
    best = max(best, best_here | i << 8);
  }
#endif
  return best & CUT_BITS;
}

#define RANGE 0
#define CLUSTER_DIRECT 1
#define CLUSTER 2

// Example defines: METHOD=RANGE
// Example defines: METHOD=CLUSTER CLKIT_CPU=1
kernel void compress(global const uchar* picture, PictureLayout layout, constant Gains* gains,
                     global uint2* blocks) {
  const int x = get_global_id(0) * CLKIT_SPAN, y = get_global_id(1) * 4;
  if (x >= layout.row_size || y >= layout.height) return;

  Block block;
  load_block(picture, layout, x, y, &block);
  const float3 axis = principal_axis(block);
  Encoding best = encode(block, range_fit(block, axis));

  if (METHOD != RANGE) {
    const int16 ranks = rank_pixels(block, axis);
    const int cuts =
        METHOD == CLUSTER ? search_prefixes(block, ranks, gains) : search_direct(block, ranks, gains);
    best = better(best, encode(block, least_squares_fit(block, places_of(ranks, cuts))));
    // A nearly flat block does best with one cluster between two codes, where the colours are finer.
    best = better(best, encode(block, least_squares_fit(block, 1.0f / 3)));
  }
  blocks[get_global_id(1) * ((layout.row_size + CLKIT_SPAN - 1) / CLKIT_SPAN) + get_global_id(0)] = best.bits;
}
