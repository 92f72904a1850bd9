// Fused attention for every device, in single precision. Each lane of a work-item's VECTORS vectors has a
// query of its own, so no lane ever needs another's values. The group turns BLOCK keys and values at a
// time into floats. RUN x VECTORS sums stay in registers.
//
// Example defines: WIDTH=128 CAUSAL=0 GROUP=1 CLKIT_LANES=16 VECTORS=2 BLOCK=32 RUN=8
// Example defines: WIDTH=64 CAUSAL=1 GROUP=64 CLKIT_LANES=1 VECTORS=1 BLOCK=16 RUN=16

#include <clkit/cl/exp.h>
#include <clkit/cl/half.h>

#define OWN (VECTORS * CLKIT_LANES)  // queries of a work-item
#define FOR_VECTORS(n) CLKIT_UNROLL for (uint n = 0; n < VECTORS; ++n)

// One number for each of the work-item's queries.
typedef union {
  floatn vector[VECTORS];
  float of[OWN];
} Column;

// Rows past the last repeat it. Their weights will be 0.
CLKIT_INLINE void load_block(local float8* block, global const half* matrix, uint first, uint rows) {
  for (uint i = get_local_id(0); i < BLOCK * WIDTH / 8; i += GROUP) {
    const size_t row = min(first + i / (WIDTH / 8), rows - 1);
    block[i] = vload_half8(i % (WIDTH / 8), matrix + row * WIDTH);
  }
}

// sums[i] += the sum over j of a[i * i_step + j * j_step] * b[j], for RUN values of i.
CLKIT_INLINE void multiply(Column* sums, local const float* a, uint i_step, uint j_step, const Column* b,
                           uint terms) {
  floatn run[RUN][VECTORS];
  CLKIT_UNROLL for (uint i = 0; i < RUN; ++i) FOR_VECTORS(n) run[i][n] = sums[i].vector[n];
  for (size_t j = 0; j < terms; ++j) {
    CLKIT_UNROLL for (uint i = 0; i < RUN; ++i) {
      FOR_VECTORS(n) run[i][n] += a[i * i_step + j * j_step] * b[j].vector[n];
    }
  }
  CLKIT_UNROLL for (uint i = 0; i < RUN; ++i) FOR_VECTORS(n) sums[i].vector[n] = run[i][n];
}

CLKIT_INLINE void meet(void) {
  if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

kernel CLKIT_GROUP(GROUP, 1) void attend(uint queries, uint keys, global const half* q, global const half* k,
                                         global const half* v, global half* out) {
  local float8 k_block[BLOCK * WIDTH / 8], v_block[BLOCK * WIDTH / 8];
  const uint tiles = (queries + GROUP * OWN - 1) / (GROUP * OWN), tile = get_group_id(0) % tiles;
  const uint first_query = (tile * GROUP + get_local_id(0)) * OWN;
  const size_t head = get_group_id(0) / tiles;
  q += head * queries * WIDTH, out += head * queries * WIDTH;
  k += head * keys * WIDTH, v += head * keys * WIDTH;

  Column own[WIDTH], results[WIDTH], top, total;
  for (uint i = 0; i < OWN; ++i) {
    const size_t query = min(first_query + i, queries - 1);
    for (uint j = 0; j < WIDTH; ++j) own[j].of[i] = vload_half(query * WIDTH + j, q) / sqrt((float)WIDTH);
  }
  FOR_VECTORS(n) {
    top.vector[n] = -FLT_MAX, total.vector[n] = 0;
    for (uint j = 0; j < WIDTH; ++j) results[j].vector[n] = 0;
  }

  const uint end = CAUSAL ? min(keys, (tile + 1) * GROUP * OWN) : keys;
  for (uint first_key = 0; first_key < end; first_key += BLOCK) {
    meet();
    load_block(k_block, k, first_key, keys);
    load_block(v_block, v, first_key, keys);
    meet();

    Column scores[BLOCK] = {{{(floatn)0}}};
    for (uint i = 0; i < BLOCK; i += RUN)
      multiply(scores + i, (local const float*)k_block + i * WIDTH, WIDTH, 1, own, WIDTH);

    FOR_VECTORS(n) {
      const uintn query = first_query + n * CLKIT_LANES + clkit_lane_numbers();
      const uintn visible = CAUSAL ? min(query + 1, keys) : keys;
      floatn largest = top.vector[n];
      for (uint i = 0; i < BLOCK; ++i) {
        const floatn score = scores[i].vector[n] = first_key + i < visible ? scores[i].vector[n] : -INFINITY;
        largest = score > largest ? score : largest;
      }
      // The weights so far were relative to the old top.
      const floatn shrink = clkit_exp(top.vector[n] - largest);
      top.vector[n] = largest;
      total.vector[n] *= shrink;
      for (uint j = 0; j < WIDTH; ++j) results[j].vector[n] *= shrink;
      for (uint i = 0; i < BLOCK; ++i)
        total.vector[n] += scores[i].vector[n] = clkit_exp(scores[i].vector[n] - largest);
    }

    for (uint j = 0; j < WIDTH; j += RUN)
      multiply(results + j, (local const float*)v_block + j, 1, WIDTH, scores, BLOCK);
  }

  for (uint i = 0; i < OWN && first_query + i < queries; ++i) {
    global ushort* row = (global ushort*)out + (size_t)(first_query + i) * WIDTH;
    for (uint j = 0; j < WIDTH; ++j) row[j] = clkit_to_half(results[j].of[i] / total.of[i]);
  }
}
