// The softmax of a strip: the 16 queries of one warp, whose scores come from the tensor cores a block of
// BLOCK keys at a time. mma.sync and wgmma lay their sums out alike: a lane has some columns of an upper
// and a lower row, and shares these rows with three other lanes. See <clkit/cl/nvidia/mma.h>.
#pragma once

#include <clkit/cl/tensor_cores.h>

#define SCORES (BLOCK / 2)  // that each lane holds
#define RESULTS (WIDTH / 2)
#define SCALE (M_LOG2E_F * (WIDTH == 64 ? 0.125f : 0.125f * M_SQRT1_2_F))  // makes a score a power of 2

CLKIT_INLINE int row_of(int sum) { return sum / 2 % 2; }
CLKIT_INLINE int column_of(int sum) { return sum / 4 * 8 + sum % 2; }

typedef struct {
  float top[2];    // of each row: the scaled score whose weight is 1
  float total[2];  // of this lane's weights so far
} Softmax;

CLKIT_INLINE Softmax new_softmax(void) { return (Softmax){{-INFINITY, -INFINITY}, {0, 0}}; }

// Hides the keys that do not exist, and those that lie in a query's future.
CLKIT_INLINE void mask(float scores[SCORES], int first_query, int first_key, int keys) {
  const int query = first_query + clkit_lane() / 4, key = first_key + clkit_lane() % 4 * 2;
#pragma unroll
  for (int i = 0; i < SCORES; ++i) {
    const int visible = CAUSAL ? min(keys, query + 8 * row_of(i) + 1) : keys;
    if (column_of(i) >= visible - key) scores[i] = -INFINITY;
  }
}

// Turns scores into weights. Returns the factors by which the two rows' earlier weights have shrunk.
CLKIT_INLINE float2 weigh(float scores[SCORES], Softmax* softmax) {
  float largest[2] = {scores[0], scores[2]}, shrink[2];
#pragma unroll
  for (int i = 0; i < SCORES; ++i) largest[row_of(i)] = fmax(largest[row_of(i)], scores[i]);
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    largest[row] = fmax(largest[row], clkit_shuffle(largest[row], clkit_lane() ^ 1));
    largest[row] = fmax(largest[row], clkit_shuffle(largest[row], clkit_lane() ^ 2));
    // A half has room for weights of 2^8, so the top need not follow every small rise.
    const float top = SCALE * largest[row] > softmax->top[row] + 8 ? SCALE * largest[row] : softmax->top[row];
    shrink[row] = clkit_quick_exp2(softmax->top[row] - top);
    softmax->top[row] = top;
    softmax->total[row] *= shrink[row];
  }
#pragma unroll
  for (int i = 0; i < SCORES; ++i) {
    scores[i] = clkit_quick_exp2(fma(scores[i], SCALE, -softmax->top[row_of(i)]));
    softmax->total[row_of(i)] += scores[i];
  }
  return (float2)(shrink[0], shrink[1]);
}

CLKIT_INLINE void scale_rows(float results[RESULTS], float2 factors) {
#pragma unroll
  for (int i = 0; i < RESULTS; ++i) results[i] *= row_of(i) ? factors.y : factors.x;
}

CLKIT_INLINE void shrink_rows(float results[RESULTS], float2 shrink) {
  if (clkit_ballot(fmin(shrink.x, shrink.y) < 1)) scale_rows(results, shrink);
}

// Sums of 16 columns, rounded, are laid out just as the next product wants its left operand.
CLKIT_INLINE void pack(uint4* weights, const float* scores) {
#pragma unroll
  for (int i = 0; i < BLOCK / 16; ++i) {
    const float* s = scores + 8 * i;
    weights[i] = (uint4)(clkit_pack_half2(s[0], s[1]), clkit_pack_half2(s[2], s[3]),
                         clkit_pack_half2(s[4], s[5]), clkit_pack_half2(s[6], s[7]));
  }
}

CLKIT_INLINE void normalise(float results[RESULTS], Softmax softmax) {
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    softmax.total[row] += clkit_shuffle(softmax.total[row], clkit_lane() ^ 1);
    softmax.total[row] += clkit_shuffle(softmax.total[row], clkit_lane() ^ 2);
  }
  scale_rows(results, 1 / (float2)(softmax.total[0], softmax.total[1]));
}
