// Matrix products on Hopper. One group stays on each multiprocessor, and works through its share
// of the tiles of c. Its first warpgroup, the producer, keeps a ring of stages in local memory
// filled through TMA. Each other warpgroup, a consumer, multiplies 64 rows of the tile with wgmma.
// The producer runs ahead, so the next tile's first stages arrive while this one is written out.
//
// A_K_DOWN and B_K_DOWN are 1 for an operand that is stored with a row for each k. BULK_STORE is 1
// if the rows of c start and end at multiples of 16 bytes, as TMA needs.
//
// Interface: 2
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=HALF OUTPUT=HALF A_K_DOWN=0 B_K_DOWN=1 BULK_STORE=1 GROUP=384 TILE_M=128 TILE_N=256 STAGES=4 BAND=16
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=BFLOAT16 OUTPUT=BFLOAT16 A_K_DOWN=1 B_K_DOWN=0 BULK_STORE=0 GROUP=256 TILE_M=64 TILE_N=128 STAGES=8 BAND=16
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=FLOAT OUTPUT=FLOAT A_K_DOWN=0 B_K_DOWN=0 BULK_STORE=1 GROUP=384 TILE_M=128 TILE_N=192 STAGES=4 BAND=16
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=FLOAT OUTPUT=FLOAT A_K_DOWN=1 B_K_DOWN=0 C_TURNED=1 BULK_STORE=0 GROUP=384 TILE_M=128 TILE_N=256 STAGES=4 BAND=16
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=SPLIT OUTPUT=FLOAT A_K_DOWN=0 B_K_DOWN=0 BULK_STORE=1 GROUP=384 TILE_M=128 TILE_N=256 STAGES=4 BAND=16

#define STRIP_COLUMNS TILE_N

#include <clkit/algo/gemm/store_strip.h>

#define CONSUMERS (TILE_M / 64)
#define CONSUMER_WARPS (4 * CONSUMERS)
#define SUMS (TILE_N / 2)
#define STAGE_K (CLKIT_BOX_BYTES / INPUT_BYTES)
#define STEPS (CLKIT_BOX_BYTES / CLKIT_WGMMA_K_BYTES)

#if CONSUMERS > 2 || GROUP != CLKIT_WARPGROUP * (CONSUMERS + 1)
#error "a tile has 64 or 128 rows, and a group has a warpgroup for each 64, and one more"
#endif

typedef struct {
  uchar a[TILE_M * CLKIT_BOX_BYTES], b[TILE_N * CLKIT_BOX_BYTES];
} Stage;

// Each consumer warp sends its rows of c through two boxes in turn.
#define OUT_BOX_COLUMNS (CLKIT_BOX_BYTES / OUTPUT_BYTES)
#define OUT_BOX_SUMS (OUT_BOX_COLUMNS / 2)
typedef uchar OutBox[16 * CLKIT_BOX_BYTES];

enum { MAP_A, MAP_B, MAP_C, MAPS };

typedef struct {
  Stage stages[STAGES];
  union {
    OutBox out[CONSUMER_WARPS][2];
    StripRoom rooms[CONSUMER_WARPS];
  };
  ClkitTensorMap drafts[MAPS];
  ulong full[STAGES], empty[STAGES];
} Ring;

// A place in the ring. A stage's barriers end one phase on each lap.
typedef struct {
  uint stage, lap;
} Cursor;

CLKIT_INLINE void advance(Cursor* cursor) {
  if (++cursor->stage == STAGES) *cursor = (Cursor){0, cursor->lap + 1};
}

// An operand that the whole batch shares is described as one matrix.
CLKIT_INLINE ClkitTensor tensor_of(global const uchar* base, Steps steps, ClkitTmaType type, uint rows,
                                   uint columns, uint matrices) {
  const ulong bytes = type == CLKIT_TMA_16_BITS ? 2 : 4;
  base += steps.offset * bytes;
  if (steps.stride == 0) matrices = 1;
  return (ClkitTensor){base, type, columns, rows, matrices, steps.leading * bytes, steps.stride * bytes};
}

CLKIT_INLINE void describe_input(global ClkitTensorMap* map, local ClkitTensorMap* draft, Problem p,
                                 global const uchar* base, Steps steps, bool k_down, uint side,
                                 uint tile_side) {
  const ClkitTmaType type = INPUT == FLOAT   ? CLKIT_TMA_TF32
                            : INPUT == SPLIT ? CLKIT_TMA_32_BITS
                                             : CLKIT_TMA_16_BITS;
  clkit_tma_describe(map, draft,
                     tensor_of(base, steps, type, k_down ? p.k : side, k_down ? side : p.k, p.batch),
                     k_down ? STAGE_K : tile_side);
}

CLKIT_INLINE void load_input(local uchar* to, global const ClkitTensorMap* map, bool k_down, uint first,
                             int tile_side, uint k, uint matrix, local ulong* full) {
  if (!k_down) return clkit_tma_load(to, map, k, first, matrix, full);
#pragma unroll
  for (int i = 0; i < tile_side; i += STAGE_K)
    clkit_tma_load(to + i * CLKIT_BOX_BYTES, map, first + i, k, matrix, full);
}

CLKIT_INLINE void produce(Problem p, local Ring* ring, global const ClkitTensorMap* maps) {
  Cursor at = {0, 0};
  for (uint index = get_group_id(0); index < tile_count(p, TILE_M, TILE_N); index += get_num_groups(0)) {
    const Tile tile = tile_at(p, index, TILE_M, TILE_N, BAND);
    const uint a_matrix = p.a.stride ? tile.input_matrix : 0, b_matrix = p.b.stride ? tile.input_matrix : 0;
#pragma unroll 1
    for (uint k = tile.first_k; k < tile.end_k; k += STAGE_K, advance(&at)) {
      local Stage* stage = &ring->stages[at.stage];
      local ulong* full = &ring->full[at.stage];
      clkit_mbarrier_wait(&ring->empty[at.stage], at.lap - 1);
      clkit_mbarrier_expect(full, sizeof(Stage));
      load_input(stage->a, maps + MAP_A, A_K_DOWN, tile.top, TILE_M, k, a_matrix, full);
      load_input(stage->b, maps + MAP_B, B_K_DOWN, tile.left, TILE_N, k, b_matrix, full);
    }
  }
}

// The operand of one instruction: from row or column `first` of the tile, at one step of the stage.
CLKIT_INLINE ulong operand(local const uchar* boxes, bool k_down, uint first, int step) {
  const int step_bytes = k_down ? 16 * CLKIT_BOX_BYTES : CLKIT_WGMMA_K_BYTES;
  return clkit_wgmma_operand(boxes + first * CLKIT_BOX_BYTES) + step * step_bytes / 16;
}

CLKIT_INLINE void release(local Ring* ring, uint stage) {
  if (clkit_lane() == 0) clkit_mbarrier_arrive(&ring->empty[stage]);
}

#if INPUT == FLOAT && A_K_DOWN

// For tf32, wgmma wants k along the rows of local memory. But it takes a from registers too, and
// these can be filled in any order. Half the lanes read their two values of k the other way round,
// which spreads the warp over all banks.
CLKIT_INLINE uint4 load_turned(local const uchar* boxes, uint top, int step) {
  const uint row = top + clkit_warp() % 4 * 16 + clkit_lane() / 4, k = 8 * step + clkit_lane() % 4;
  const bool swaps = clkit_lane() % 2;
  local const uchar* box = boxes + row / STAGE_K * STAGE_K * CLKIT_BOX_BYTES;
  uint words[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    words[i] = *(local const uint*)(box + clkit_swizzled(k + 4 * (i / 2 ^ swaps),
                                                         (row % STAGE_K + i % 2 * 8) * INPUT_BYTES));
  }
  const uint4 read = (uint4)(words[0], words[1], words[2], words[3]);
  return swaps ? read.zwxy : read;
}

// Half a stage is loaded into registers while the half before it is being multiplied.
#define STEPS_AT_ONCE 2

CLKIT_INLINE void start_products(float (*sums)[SUMS], local const Stage* stage, uint top, int step,
                                 bool add) {
  const uint4 first = load_turned(stage->a, top, step), second = load_turned(stage->a, top, step + 1);
  CLKIT_WGMMA_FENCE(*sums);
  CLKIT_WGMMA_FROM_REGISTERS(tf32, TILE_N, *sums, first, operand(stage->b, 0, 0, step), add, 0);
  CLKIT_WGMMA_FROM_REGISTERS(tf32, TILE_N, *sums, second, operand(stage->b, 0, 0, step + 1), 1, 0);
}

#else

#define STEPS_AT_ONCE STEPS

#if INPUT == HALF
#define WGMMA_TYPE half
#elif INPUT == BFLOAT16
#define WGMMA_TYPE bfloat16
#else
#define WGMMA_TYPE tf32
#endif

CLKIT_INLINE void start_products(float (*sums)[SUMS], local const Stage* stage, uint top, int first_step,
                                 bool add) {
  CLKIT_WGMMA_FENCE(*sums);
#pragma unroll
  for (int step = first_step; step < STEPS; ++step) {
    CLKIT_WGMMA(WGMMA_TYPE, TILE_N, *sums, operand(stage->a, A_K_DOWN, top, step),
                operand(stage->b, B_K_DOWN, 0, step), add || step > first_step, A_K_DOWN, B_K_DOWN);
  }
}

#endif

#if INPUT != SPLIT

// Each batch of products is queued before the last one has finished, so the tensor cores never idle.
CLKIT_INLINE void multiply_tile(float (*sums)[SUMS], local Ring* ring, Cursor* at, Tile tile, uint top) {
  uint previous = 0;
#pragma unroll 1
  for (uint k = tile.first_k; k < tile.end_k; k += STAGE_K, advance(at)) {
    clkit_mbarrier_wait(&ring->full[at->stage], at->lap);
#pragma unroll
    for (int step = 0; step < STEPS; step += STEPS_AT_ONCE) {
      start_products(sums, &ring->stages[at->stage], top, step, step > 0 || k > tile.first_k);
      clkit_wgmma_commit();
      CLKIT_WGMMA_WAIT(1, *sums);
      if (step == 0 && k > tile.first_k) release(ring, previous);
    }
    previous = at->stage;
  }
  CLKIT_WGMMA_WAIT(0, *sums);
  release(ring, previous);
}

#else

// The columns whose partial sums fit in the registers that the totals leave.
#if TILE_N == 256
#define PART_N 128
#else
#define PART_N TILE_N
#endif

// Tensor cores truncate as they add, which over a long k costs more than splitting gains. So they
// sum only one stage, the small terms first, and ordinary additions keep the total. Meanwhile the
// other consumer has the tensor cores.
CLKIT_INLINE void multiply_tile(float (*sums)[SUMS], local Ring* ring, Cursor* at, Tile tile, uint top) {
  float part[PART_N / 2];
#pragma unroll
  for (int i = 0; i < SUMS; ++i) (*sums)[i] = 0;
#pragma unroll 1
  for (uint k = tile.first_k; k < tile.end_k; k += STAGE_K, advance(at)) {
    local const Stage* stage = &ring->stages[at->stage];
    clkit_mbarrier_wait(&ring->full[at->stage], at->lap);
#pragma unroll
    for (int left = 0; left < TILE_N; left += PART_N) {
      CLKIT_WGMMA_FENCE(part);
#pragma unroll
      for (int step = STEPS / 2; step < STEPS; ++step) {
        CLKIT_WGMMA(bfloat16, PART_N, part, operand(stage->a, 0, top, step), operand(stage->b, 0, left, step),
                    step > STEPS / 2, 0, 0);
      }
      clkit_wgmma_fence();
#pragma unroll
      for (int step = 0; step < STEPS / 2; ++step) {
        CLKIT_WGMMA(tf32, PART_N, part, operand(stage->a, 0, top, step), operand(stage->b, 0, left, step), 1,
                    0, 0);
      }
      clkit_wgmma_commit();
      CLKIT_WGMMA_WAIT(0, part);
      if (left + PART_N == TILE_N) release(ring, at->stage);
#pragma unroll
      for (int i = 0; i < PART_N / 2; ++i) (*sums)[left / 2 + i] += part[i];
    }
  }
}

#endif

// The warp only fills a box. TMA takes it from there, and clips it at the edges of c.
CLKIT_INLINE void send_box(local uchar* box, const float* sums, global const ClkitTensorMap* map, uint column,
                           uint row, uint matrix) {
  const uint lane = clkit_lane();
  if (lane == 0) CLKIT_TMA_STORE_WAIT(1);
  clkit_warp_barrier();
#pragma unroll
  for (int i = 0; i < OUT_BOX_SUMS; i += 2) {
    const uint place =
        clkit_swizzled(lane / 4 + row_of_sum(i), (lane % 4 * 2 + column_of_sum(i)) * OUTPUT_BYTES);
    *(local Pair*)(box + place) = to_pair(sums[i], sums[i + 1]);
  }
  clkit_tma_fence();
  clkit_warp_barrier();
  if (lane == 0) clkit_tma_store(map, column, row, matrix, box);
}

CLKIT_INLINE void consume(Problem p, float alpha, float beta, local Ring* ring,
                          global const ClkitTensorMap* maps, global uchar* c, uint warp) {
  Cursor at = {0, 0};
  uint boxes_sent = 0;
  for (uint index = get_group_id(0); index < tile_count(p, TILE_M, TILE_N); index += get_num_groups(0)) {
    const Tile tile = tile_at(p, index, TILE_M, TILE_N, BAND);
    float sums[SUMS];
    multiply_tile(&sums, ring, &at, tile, warp / 4 * 64);

    const uint row = tile.top + 16 * warp;
    const Strip strip = strip_at(p, c, tile.matrix, row, tile.left);
    scale_strip(p, strip, sums, SUMS, alpha, beta);
    if (BULK_STORE) {
#pragma unroll
      for (int i = 0; i < SUMS; i += OUT_BOX_SUMS) {
        send_box(ring->out[warp][boxes_sent++ % 2], sums + i, maps + MAP_C, tile.left + 2 * i, row,
                 tile.matrix);
      }
    } else {
      store_strip(p, strip, sums, &ring->rooms[warp]);
    }
  }
  CLKIT_TMA_STORE_WAIT(0);
}

// `all_maps` is scratch memory, with room for three maps for each group.
CLKIT_GROUP(GROUP, 1)
kernel void multiply(Problem p, Sum alpha, Sum beta, global const uchar* a, global const uchar* b,
                     global uchar* c, global ClkitTensorMap* all_maps) {
  local Ring ring __attribute__((aligned(1024)));
  global ClkitTensorMap* maps = all_maps + MAPS * get_group_id(0);
  // Through a shuffle, the compiler learns that all lanes agree, and keeps addresses in uniform registers.
  const uint warp = clkit_shuffle(clkit_warp(), 0);

  if (warp == MAP_A) describe_input(maps + MAP_A, ring.drafts + MAP_A, p, a, p.a, A_K_DOWN, p.m, TILE_M);
  if (warp == MAP_B) describe_input(maps + MAP_B, ring.drafts + MAP_B, p, b, p.b, B_K_DOWN, p.n, TILE_N);
  if (warp == MAP_C && BULK_STORE) {
    const ClkitTmaType type = OUTPUT_BYTES == 2 ? CLKIT_TMA_16_BITS : CLKIT_TMA_32_BITS;
    clkit_tma_describe(maps + MAP_C, ring.drafts + MAP_C,
                       tensor_of(c, p.c, type, p.m, p.n, p.batch * p.slices), 16);
  }
  if (warp == MAPS && clkit_lane() < STAGES) {
    clkit_mbarrier_init(&ring.full[clkit_lane()], 1);
    clkit_mbarrier_init(&ring.empty[clkit_lane()], CONSUMER_WARPS);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  // The producer needs few registers, and gives the rest to the consumers' sums.
  if (warp < 4) {
    if (CONSUMERS > 1) CLKIT_SHRINK_REGISTERS(40);
    if (get_local_id(0) == 0) produce(p, &ring, maps);
  } else {
    if (CONSUMERS > 1) CLKIT_GROW_REGISTERS(232);
    consume(p, alpha, beta, &ring, maps, c, warp - 4);
  }
}
