// Attention on Hopper. One group stays on each multiprocessor, and works through tiles of 128 queries.
// Its first warpgroup, the producer, sends blocks of q, k and v through a ring in local memory. The
// other two, the consumers, have 64 queries each. One weighs its scores while the other multiplies.
//
// Example defines: CLKIT_NVIDIA_SM=90 WIDTH=128 CAUSAL=0
// Example defines: CLKIT_NVIDIA_SM=90 WIDTH=64 CAUSAL=1

#define BLOCK 128  // rows of q, k or v
#include "strip.h"

#define SLOTS 6
#define BOXES (WIDTH / 64)  // side by side in a block
#define CONSUMER_WARPS 8

enum { MAP_Q, MAP_K, MAP_V, MAP_OUT, MAPS };

typedef struct {
  uchar slots[SLOTS][BOXES][BLOCK * CLKIT_BOX_BYTES];
  uint out[CONSUMER_WARPS][BOXES][16 * CLKIT_BOX_BYTES / 4];
  ClkitTensorMap drafts[MAPS];
  ulong full[SLOTS], empty[SLOTS], turn[2];
} Ring;

typedef struct {
  uint heads, queries, keys;
} Sizes;

// A tile takes its blocks of keys backwards, so only the first needs a mask. Before the group's first
// tile and after its last stands one whose head does not exist: TMA loads zeros for it, and stores nothing.
typedef struct {
  uint head, first_query, last_block;
} Tile;

// Causal tiles differ in length, so they are dealt in pairs of a long and a short one.
CLKIT_INLINE Tile tile_at(Sizes sizes, uint n) {
  const uint dealt = CAUSAL ? 2 : 1, tiles = (sizes.queries + BLOCK - 1) / BLOCK;
  const uint index = (n / dealt * (uint)get_num_groups(0) + (uint)get_group_id(0)) * dealt + n % dealt;
  const uint i = index % tiles, place = !CAUSAL ? i : i % 2 ? i / 2 : tiles - 1 - i / 2;
  const uint last_block = (sizes.keys - 1) / BLOCK;
  return (Tile){index / tiles, place * BLOCK, CAUSAL ? min(place, last_block) : last_block};
}

// `sent` counts the blocks. A slot's barriers end one phase on each lap of the ring.
CLKIT_INLINE void send(local Ring* ring, uint* sent, global const ClkitTensorMap* map, uint head, uint row) {
  const uint slot = *sent % SLOTS, lap = *sent / SLOTS;
  clkit_mbarrier_wait(&ring->empty[slot], lap - 1);
  clkit_mbarrier_expect(&ring->full[slot], sizeof(ring->slots[slot]));
#pragma unroll
  for (int box = 0; box < BOXES; ++box)
    clkit_tma_load(ring->slots[slot][box], map, 64 * box, row, head, &ring->full[slot]);
  ++*sent;
}

// In the order of their use: v lags one block behind k, also from one tile to the next.
CLKIT_INLINE void produce(Sizes sizes, local Ring* ring, global const ClkitTensorMap* maps) {
  for (uint n = 0, sent = 0, previous_head = sizes.heads;; ++n) {
    const Tile tile = tile_at(sizes, n);
    send(ring, &sent, maps + MAP_Q, tile.head, tile.first_query);
    send(ring, &sent, maps + MAP_K, tile.head, tile.last_block * BLOCK);
    send(ring, &sent, maps + MAP_V, previous_head, 0);
    if (tile.head >= sizes.heads) return;
#pragma unroll 1
    for (uint block = tile.last_block; block > 0; --block) {
      send(ring, &sent, maps + MAP_K, tile.head, (block - 1) * BLOCK);
      send(ring, &sent, maps + MAP_V, tile.head, block * BLOCK);
    }
    previous_head = tile.head;
  }
}

// What a consumer's warp keeps in registers.
typedef struct {
  uint4 queries[WIDTH / 16], weights[BLOCK / 16];
  float scores[SCORES], results[RESULTS];
  uint warp, received, turns, v_slot;
} Consumer;

CLKIT_INLINE void arrive(local ulong* mbarrier) {
  if (clkit_lane() == 0) clkit_mbarrier_arrive(mbarrier);
}

CLKIT_INLINE uint receive(local Ring* ring, Consumer* c) {
  clkit_mbarrier_wait(&ring->full[c->received % SLOTS], c->received / SLOTS);
  return c->received++ % SLOTS;
}

CLKIT_INLINE void receive_queries(local Ring* ring, Consumer* c) {
  const uint slot = receive(ring, c), row = 16 * c->warp + clkit_lane() % 16;
#pragma unroll
  for (int i = 0; i < WIDTH / 16; ++i) {
    const uint byte = i % 4 * CLKIT_WGMMA_K_BYTES + clkit_lane() / 16 * 16;
    c->queries[i] = clkit_ldmatrix(ring->slots[slot][i / 4] + clkit_swizzled(row, byte));
  }
  clkit_warp_barrier();
  arrive(&ring->empty[slot]);
}

// Starts two products: this block's scores, and the last block's weights times its values. Returns when
// the first has finished.
CLKIT_INLINE void start_products(local Ring* ring, Consumer* c) {
  const uint k_slot = receive(ring, c), side = c->warp / 4;
  c->v_slot = receive(ring, c);
  const ulong k = clkit_wgmma_operand(ring->slots[k_slot]);
  const ulong v = clkit_wgmma_operand_in_boxes(ring->slots[c->v_slot], BLOCK);

  clkit_mbarrier_wait(&ring->turn[side], c->turns++ + side - 1);
  CLKIT_WGMMA_PIN(c->results)
  CLKIT_WGMMA_FENCE(c->scores);
#pragma unroll
  for (int i = 0; i < WIDTH / 16; ++i) {
    const uint offset = i / 4 * BLOCK * CLKIT_BOX_BYTES + i % 4 * CLKIT_WGMMA_K_BYTES;
    CLKIT_WGMMA_FROM_REGISTERS(half, BLOCK, c->scores, c->queries[i], k + offset / 16, i > 0, 0);
  }
  clkit_wgmma_commit();
#pragma unroll
  for (int i = 0; i < BLOCK / 16; ++i) {
    const uint offset = 16 * i * CLKIT_BOX_BYTES;
    CLKIT_WGMMA_FROM_REGISTERS(half, WIDTH, c->results, c->weights[i], v + offset / 16, 1, 1);
  }
  clkit_wgmma_commit();
  arrive(&ring->turn[1 - side]);

  CLKIT_WGMMA_WAIT(1, c->scores);
  CLKIT_WGMMA_PIN(c->scores)
  arrive(&ring->empty[k_slot]);
}

// The second product has read the old weights, and the new ones take their place.
CLKIT_INLINE void finish_products(local Ring* ring, Consumer* c) {
  // This phase ended long ago. But the wait holds a branch, without which the assembler would move the
  // next one to before the softmax.
  CLKIT_WGMMA_PIN(c->scores)
  clkit_mbarrier_wait(&ring->full[c->v_slot], (c->received - 1) / SLOTS);
  CLKIT_WGMMA_WAIT(0, c->results);
  CLKIT_WGMMA_PIN(c->scores)
  arrive(&ring->empty[c->v_slot]);
  pack(c->weights, c->scores);
}

// The warp only fills its boxes. TMA takes them from there, and leaves out the rows past the last query.
CLKIT_INLINE void write_results(local Ring* ring, Consumer* c, global const ClkitTensorMap* map, Tile tile) {
  const uint lane = clkit_lane();
  CLKIT_TMA_STORE_WAIT(0);
  clkit_warp_barrier();
#pragma unroll
  for (int i = 0; i < RESULTS; i += 2) {
    const uint place = clkit_swizzled(lane / 4 + 8 * row_of(i), 2 * (lane % 4 * 2 + column_of(i) % 64));
    ring->out[c->warp][column_of(i) / 64][place / 4] = clkit_pack_half2(c->results[i], c->results[i + 1]);
    c->results[i] = c->results[i + 1] = 0;
  }
  clkit_tma_fence();
  clkit_warp_barrier();
  if (lane > 0) return;
#pragma unroll
  for (int box = 0; box < BOXES; ++box)
    clkit_tma_store(map, 64 * box, tile.first_query + 16 * c->warp, tile.head, ring->out[c->warp][box]);
}

CLKIT_INLINE void consume(Sizes sizes, local Ring* ring, global const ClkitTensorMap* maps, uint warp) {
  Consumer c = {.warp = warp};
  Tile previous = {sizes.heads, 0, 0};
  Softmax softmax = new_softmax();
  for (uint n = 0;; ++n) {
    // A tile's first scores are computed beside the last results of the one before it.
    const Tile tile = tile_at(sizes, n);
    const Softmax finished = softmax;
    softmax = new_softmax();
    receive_queries(ring, &c);
    start_products(ring, &c);
    mask(c.scores, tile.first_query + 16 * warp, tile.last_block * BLOCK, sizes.keys);
    weigh(c.scores, &softmax);
    finish_products(ring, &c);
    normalise(c.results, finished);
    write_results(ring, &c, maps + MAP_OUT, previous);
    if (tile.head >= sizes.heads) break;

#pragma unroll 1
    for (uint block = tile.last_block; block > 0; --block) {
      start_products(ring, &c);
      const float2 shrink = weigh(c.scores, &softmax);
      finish_products(ring, &c);
      shrink_rows(c.results, shrink);
    }
    previous = tile;
  }
  CLKIT_TMA_STORE_WAIT(0);
}

// `all_maps` is scratch memory, with room for four maps for each group.
CLKIT_GROUP(3 * CLKIT_WARPGROUP, 1)
kernel void attend(uint heads, uint queries, uint keys, global const half* q, global const half* k,
                   global const half* v, global half* out, global ClkitTensorMap* all_maps) {
  local Ring ring __attribute__((aligned(1024)));
  global ClkitTensorMap* maps = all_maps + MAPS * get_group_id(0);
  const Sizes sizes = {heads, queries, keys};
  // Through a shuffle, the compiler learns that all lanes agree, and keeps addresses in uniform registers.
  const uint warp = clkit_shuffle(clkit_warp(), 0);

  if (warp < MAPS) {
    global const half* array = warp == MAP_Q ? q : warp == MAP_K ? k : warp == MAP_V ? v : out;
    const uint rows = warp == MAP_K || warp == MAP_V ? keys : queries;
    const ClkitTensor tensor = {array, CLKIT_TMA_16_BITS, WIDTH, rows, heads, 2 * WIDTH, 2ul * WIDTH * rows};
    clkit_tma_describe(maps + warp, ring.drafts + warp, tensor, warp == MAP_OUT ? 16 : BLOCK);
  }
  if (warp == MAPS && clkit_lane() < SLOTS) {
    clkit_mbarrier_init(&ring.full[clkit_lane()], 1);
    clkit_mbarrier_init(&ring.empty[clkit_lane()], CONSUMER_WARPS);
    if (clkit_lane() < 2) clkit_mbarrier_init(&ring.turn[clkit_lane()], CONSUMER_WARPS / 2);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (warp < 4) {
    CLKIT_SHRINK_REGISTERS(24);
    if (get_local_id(0) == 0) produce(sizes, &ring, maps);
  } else {
    CLKIT_GROW_REGISTERS(240);
    consume(sizes, &ring, maps, warp - 4);
  }
}
