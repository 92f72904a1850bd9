// Viterbi's algorithm (1967) for many sequences at once. scores[time][sequence][state] is the logarithm
// of the chance of the best path that ends in that state, less a constant for each time and sequence.
// STATES is a multiple of 16, and the number of sequences a multiple of TILE.
//
// Example defines: CLKIT_LANES=4 TILE=8 STATES=64 UNROLL=4

#include <clkit/cl/lanes.h>

#define VECTORS (STATES / CLKIT_LANES)

// Fills in the scores of one time, from those of the time before. It is a matrix product with + and max
// for * and +, and is sped up alike: a work-item takes a vector of states of TILE sequences, and so
// uses each transition TILE times and each score CLKIT_LANES times.
kernel void advance(global const floatn* restrict transitions, global const floatn* restrict emissions,
                    global const floatn* restrict initial, global const uchar* restrict symbols,
                    global floatn* scores, uint sequences, uint time) {
  const size_t to = get_global_id(0), first = get_global_id(1) * TILE;
  if (to >= VECTORS || first >= sequences) return;
  const size_t now = (size_t)time * sequences + first;

  floatn best[TILE];
#pragma unroll
  for (int s = 0; s < TILE; ++s) best[s] = time == 0 ? initial[to] : (floatn)-FLT_MAX;

  if (time > 0) {
    global const float4* before = (global const float4*)&scores[(now - sequences) * VECTORS];
#pragma unroll UNROLL
    for (uint from = 0; from < STATES; from += 4) {
      floatn moves[4];
#pragma unroll
      for (int k = 0; k < 4; ++k) moves[k] = transitions[(from + k) * VECTORS + to];
#pragma unroll
      for (int s = 0; s < TILE; ++s) {
        const float4 score = before[(s * STATES + from) / 4];
        best[s] = max(best[s], max(max(score.x + moves[0], score.y + moves[1]),
                                   max(score.z + moves[2], score.w + moves[3])));
      }
    }
  }

#pragma unroll
  for (int s = 0; s < TILE; ++s)
    scores[(now + s) * VECTORS + to] = best[s] + emissions[symbols[now + s] * VECTORS + to];
}

CLKIT_INLINE float largest(float4 four) { return max(max(four.x, four.y), max(four.z, four.w)); }

// Scores fall with every symbol, and a float would soon have no digits left to tell them apart.
kernel void rebase(global float4* scores, uint sequences, uint time) {
  if (get_global_id(0) >= sequences) return;
  global float4* own = scores + ((size_t)time * sequences + get_global_id(0)) * (STATES / 4);
  float4 best = -FLT_MAX;
  for (uint i = 0; i < STATES / 4; ++i) best = max(best, own[i]);
  for (uint i = 0; i < STATES / 4; ++i) own[i] -= largest(best);
}

// Walks each best path backwards. Finding each predecessor again costs one pass over the states, where
// noting it in advance() would have doubled the cost of STATES passes.
// arrivals[to][from] is transitions[from][to]; its extra row STATES is zero, for the path's end.
kernel void trace_back(global const float4* restrict arrivals, global const float4* restrict scores,
                       global uint* restrict paths, uint sequences, uint length) {
  const size_t sequence = get_global_id(0);
  if (sequence >= sequences) return;

  uint state = STATES;
  for (size_t time = length; time-- > 0;) {
    global const float4* own = scores + (time * sequences + sequence) * (STATES / 4);
    global const float4* moves = arrivals + state * (STATES / 4);
    float best = -FLT_MAX;
    uint best_four = 0;
#pragma unroll 16
    for (uint i = 0; i < STATES / 4; ++i) {
      const float score = largest(own[i] + moves[i]);
      best_four = score > best ? i : best_four;
      best = max(best, score);
    }
    const float4 four = own[best_four] + moves[best_four];
    state = 4 * best_four + (four.x == best ? 0 : four.y == best ? 1 : four.z == best ? 2 : 3);
    paths[time * sequences + sequence] = state;
  }
}
