// Matrix products with mma.sync: every type on Ampere and later, and doubles on Hopper too. A group
// computes one tile of c, and each of its warps a block of WARP_M x WARP_N. cp.async fills a ring of
// stages in local memory, each with STAGE_BYTES of k, well ahead of their use.
//
// A_K_DOWN and B_K_DOWN are 1 for an operand that is stored with a row for each k. A_ALIGNMENT and
// B_ALIGNMENT are the bytes, up to 16, at whose multiples its rows start. It is copied in pieces of that
// size. A_HOT and B_HOT are as in product.hpp.
//
// Interface: 4
// Example defines: CLKIT_NVIDIA_SM=80 INPUT=HALF OUTPUT=HALF A_K_DOWN=0 B_K_DOWN=1 A_ALIGNMENT=8 B_ALIGNMENT=2 A_HOT=0 B_HOT=1 GROUP=128 TILE_M=128 TILE_N=128 WARP_M=64 WARP_N=64 STAGE_BYTES=64 STAGES=2 BAND=16
// Example defines: CLKIT_NVIDIA_SM=80 INPUT=FLOAT OUTPUT=FLOAT A_K_DOWN=0 B_K_DOWN=1 A_ALIGNMENT=16 B_ALIGNMENT=4 A_HOT=0 B_HOT=1 GROUP=128 TILE_M=128 TILE_N=128 WARP_M=64 WARP_N=64 STAGE_BYTES=64 STAGES=2 BAND=16
// Example defines: CLKIT_NVIDIA_SM=80 INPUT=SPLIT OUTPUT=FLOAT A_K_DOWN=0 B_K_DOWN=0 A_ALIGNMENT=16 B_ALIGNMENT=16 A_HOT=0 B_HOT=1 GROUP=128 TILE_M=96 TILE_N=64 WARP_M=48 WARP_N=32 STAGE_BYTES=128 STAGES=2 BAND=16
// Example defines: CLKIT_NVIDIA_SM=90 INPUT=DOUBLE OUTPUT=DOUBLE A_K_DOWN=0 B_K_DOWN=1 A_ALIGNMENT=8 B_ALIGNMENT=16 A_HOT=0 B_HOT=1 GROUP=256 TILE_M=128 TILE_N=128 WARP_M=64 WARP_N=32 STAGE_BYTES=128 STAGES=4 BAND=12

#define STRIP_COLUMNS WARP_N

#include <clkit/algo/gemm/store_strip.h>

#define STEP_BYTES 32  // of k, for one instruction
#define STEP_K (STEP_BYTES / INPUT_BYTES)
#define STEPS (STAGE_BYTES / STEP_BYTES)
#define STAGE_K (STAGE_BYTES / INPUT_BYTES)
#define STRIPS (WARP_M / 16)

#if GROUP != 32 * (TILE_M / WARP_M) * (TILE_N / WARP_N)
#error "a group has one warp for each block of the tile"
#endif
#if INPUT == SPLIT && STAGE_BYTES != 128
#error "a stage of split floats holds one run of tf32 and its corrections"
#endif

// A stage holds a panel of each operand, in the order of global memory. `side` is TILE_M or TILE_N.
// Rows are padded so that those that a warp reads together fall in different banks.
#define PANEL_ROWS(side, k_down) (k_down ? STAGE_K : side)
#define PANEL_ROW_BYTES(side, k_down) (k_down ? side * INPUT_BYTES : STAGE_BYTES)
#define USES_LDMATRIX(k_down) (INPUT_BYTES == 2 || (INPUT_BYTES == 4 && !k_down))
#define PITCH(side, k_down) (PANEL_ROW_BYTES(side, k_down) + (USES_LDMATRIX(k_down) ? 16 : 32))

typedef struct {
  uchar a[PANEL_ROWS(TILE_M, A_K_DOWN) * PITCH(TILE_M, A_K_DOWN)];
  uchar b[PANEL_ROWS(TILE_N, B_K_DOWN) * PITCH(TILE_N, B_K_DOWN)];
} Stage;

// One work-item's state in copying an operand's panels: a piece of every few rows.
typedef struct {
  global const uchar* from;
  ulong row_bytes;
  uint to;
  int rows_left, columns_left;
} Copier;

// cp.async takes no less than a word, so 16-bit elements at odd places pass through registers, in pairs.
#define PIECE_BYTES(alignment) (alignment < 4 ? 4 : alignment)
#define MOST_PIECES (STAGE_BYTES * (TILE_M > TILE_N ? TILE_M : TILE_N) / GROUP / 4)

#define IS_COPIED_EVENLY(side, k_down, alignment)                         \
  (GROUP * PIECE_BYTES(alignment) % PANEL_ROW_BYTES(side, k_down) == 0 && \
   side * STAGE_BYTES % (GROUP * PIECE_BYTES(alignment)) == 0)
#if !IS_COPIED_EVENLY(TILE_M, A_K_DOWN, A_ALIGNMENT) || !IS_COPIED_EVENLY(TILE_N, B_K_DOWN, B_ALIGNMENT)
#error "a piece for each work-item must make whole rows of a panel, and divide it"
#endif

CLKIT_INLINE Copier copier_for(global const uchar* base, Steps steps, Tile tile, bool k_down, int side,
                               int alignment, uint first, uint end) {
  const uint piece = PIECE_BYTES(alignment), pieces = PANEL_ROW_BYTES(side, k_down) / piece;
  const uint panel_row = (uint)get_local_id(0) / pieces, panel_byte = (uint)get_local_id(0) % pieces * piece;
  const uint row = (k_down ? tile.first_k : first) + panel_row;
  const uint column = (k_down ? first : tile.first_k) + panel_byte / INPUT_BYTES;
  base += (start_of(steps, tile.input_matrix) + (ulong)row * steps.leading + column) * INPUT_BYTES;
  return (Copier){base, (ulong)steps.leading * INPUT_BYTES, panel_row * PITCH(side, k_down) + panel_byte,
                  (k_down ? tile.end_k : end) - row, (k_down ? end : tile.end_k) - column};
}

#define FOR_PIECES(i, row)                                              \
  CLKIT_UNROLL for (int i = 0, row = 0; row < PANEL_ROWS(side, k_down); \
                    ++i, row += GROUP * PIECE_BYTES(alignment) / PANEL_ROW_BYTES(side, k_down))

#define COPY_THROUGH_L1(size)                                                                      \
  __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(clkit_local_address(to)), \
                   "l"(from), "r"(bytes), "n"(size)                                                \
                   : "memory")

// Starts to copy the next panel. What lies outside the matrix becomes zeros, and is not read.
CLKIT_INLINE void start_panel(local uchar* panel, uint2* held, Copier* copier, bool k_down, int side,
                              int alignment, bool is_hot) {
  const uint row_bytes = clamp(copier->columns_left, 0, PIECE_BYTES(alignment) / INPUT_BYTES) * INPUT_BYTES;
  FOR_PIECES(i, row) {
    local uchar* to = panel + copier->to + row * PITCH(side, k_down);
    global const ushort* from = (global const ushort*)(copier->from + row * copier->row_bytes);
    const uint bytes = row < copier->rows_left ? row_bytes : 0;
    if (alignment == 16 && !is_hot) clkit_cp_async(to, from, bytes);
    if (alignment == 16 && is_hot) COPY_THROUGH_L1(16);
    if (alignment == 8) COPY_THROUGH_L1(8);
    if (alignment == 4) COPY_THROUGH_L1(4);
    if (alignment == 2) held[i] = (uint2)(bytes > 0 ? from[0] : 0, bytes > 2 ? from[1] : 0);
  }
  copier->from += k_down ? STAGE_K * copier->row_bytes : STAGE_BYTES;
  copier->rows_left -= k_down ? STAGE_K : 0;
  copier->columns_left -= k_down ? 0 : STAGE_K;
}

CLKIT_INLINE void end_panel(local uchar* panel, const uint2* held, const Copier* copier, bool k_down,
                            int side, int alignment) {
  if (alignment > 2) return;
  FOR_PIECES(i, row) {
    *(local uint*)(panel + copier->to + row * PITCH(side, k_down)) = held[i].x | held[i].y << 16;
  }
}

// What passes through registers stays there for a whole stage. Otherwise the compiler saves registers by
// waiting for each load in turn.
typedef struct {
  Copier a, b;
  uint2 of_a[MOST_PIECES], of_b[MOST_PIECES];
  local Stage* stage;
  int k_left;  // from the start of that stage
} Copying;

CLKIT_INLINE void start_stage(Copying* copy, local Stage* stage) {
  copy->stage = stage, copy->k_left -= STAGE_K;
  // Past the end, only copies of small pieces are worth a branch.
  if ((A_ALIGNMENT + B_ALIGNMENT == 32) | (copy->k_left > 0)) {
    start_panel(stage->a, copy->of_a, &copy->a, A_K_DOWN, TILE_M, A_ALIGNMENT, A_HOT);
    start_panel(stage->b, copy->of_b, &copy->b, B_K_DOWN, TILE_N, B_ALIGNMENT, B_HOT);
  }
  clkit_cp_async_commit();
}

CLKIT_INLINE void end_stage(const Copying* copy) {
  if (copy->k_left <= 0) return;
  end_panel(copy->stage->a, copy->of_a, &copy->a, A_K_DOWN, TILE_M, A_ALIGNMENT);
  end_panel(copy->stage->b, copy->of_b, &copy->b, B_K_DOWN, TILE_N, B_ALIGNMENT);
}

// `i` is a row of a or a column of b.
CLKIT_INLINE local const void* element(local const uchar* panel, bool k_down, int side, uint i, uint k) {
  return panel + (k_down ? k : i) * PITCH(side, k_down) + (k_down ? i : k) * INPUT_BYTES;
}

// One step of 16 rows of a, or of 16 columns of b, as mma.h lays them out. Of b, .lo is the first 8
// columns and .hi the others.
CLKIT_INLINE uint4 load_fragment(local const uchar* panel, bool k_down, int side, bool is_b, uint first,
                                 uint k) {
  const uint lane = clkit_lane(), g = lane / 4, t = lane % 4;
  if (INPUT == DOUBLE) {
    return (uint4)(*(local const uint2*)element(panel, k_down, side, first + g, k + t),
                   *(local const uint2*)element(panel, k_down, side, first + g + 8, k + t));
  }

  uint4 words;
  if (USES_LDMATRIX(k_down)) {
    const uint block_i = first + (is_b ? lane / 16 : lane / 8 % 2) * 8;
    const uint block_k = k + (is_b ? lane / 8 % 2 : lane / 16) * (STEP_K / 2);
    words = k_down ? clkit_ldmatrix_transposed(element(panel, k_down, side, block_i, block_k + lane % 8))
                   : clkit_ldmatrix(element(panel, k_down, side, block_i + lane % 8, block_k));
  } else {
    words = (uint4)(*(local const uint*)element(panel, k_down, side, first + g, k + t),
                    *(local const uint*)element(panel, k_down, side, first + g + 8, k + t),
                    *(local const uint*)element(panel, k_down, side, first + g, k + t + 4),
                    *(local const uint*)element(panel, k_down, side, first + g + 8, k + t + 4));
    if (is_b) words = words.xzyw;
  }
  if (INPUT != FLOAT) return words;
  const float4 values = as_float4(words);
  return (uint4)(clkit_to_tf32(values.x), clkit_to_tf32(values.y), clkit_to_tf32(values.z),
                 clkit_to_tf32(values.w));
}

typedef struct {
  uint4 a[WARP_M / 16], b[WARP_N / 16];
} Fragments;

CLKIT_INLINE void load_fragments(Fragments* to, local const Stage* stage, uint top, uint left, int step) {
#pragma unroll
  for (int i = 0; i < WARP_M / 16; ++i)
    to->a[i] = load_fragment(stage->a, A_K_DOWN, TILE_M, false, top + 16 * i, step * STEP_K);
#pragma unroll
  for (int j = 0; j < WARP_N / 16; ++j)
    to->b[j] = load_fragment(stage->b, B_K_DOWN, TILE_N, true, left + 16 * j, step * STEP_K);
}

CLKIT_INLINE void multiply_step(Sum sums[STRIPS][STRIP_SUMS], const Fragments* from, int step) {
#pragma unroll
  for (int i = 0; i < STRIPS; ++i) {
#pragma unroll
    for (int j = 0; j < WARP_N / 8; ++j) {
      const uint4 a = from->a[i];
      const uint2 b = j % 2 ? from->b[j / 2].hi : from->b[j / 2].lo;
#if INPUT == DOUBLE
      (void)step;
      clkit_mma_double(sums[i] + 4 * j, as_double2(a), as_double(b));
#else
      if (INPUT == HALF) {
        clkit_mma_half(sums[i] + 4 * j, a, b);
      } else if (INPUT == SPLIT ? step >= STEPS / 2 : INPUT == BFLOAT16) {
        clkit_mma_bfloat16(sums[i] + 4 * j, a, b);
      } else {
        clkit_mma_tf32(sums[i] + 4 * j, a, b);
      }
#endif
    }
  }
}

// Tensor cores truncate as they add, which over a long k costs more than splitting gains. So for
// split floats they sum only one stage, and ordinary additions keep the total.
CLKIT_INLINE void move_to_total(Sum total[STRIPS][STRIP_SUMS], Sum part[STRIPS][STRIP_SUMS]) {
#pragma unroll
  for (int i = 0; i < STRIPS; ++i) {
#pragma unroll
    for (int j = 0; j < STRIP_SUMS; ++j) {
      total[i][j] += part[i][j];
      part[i][j] = 0;
    }
  }
}

CLKIT_GROUP(GROUP, 1)
kernel void multiply(Problem p, Sum alpha, Sum beta, global const uchar* a, global const uchar* b,
                     global uchar* c) {
  local Stage stages[STAGES] __attribute__((aligned(128)));
  const Tile tile = tile_at(p, get_group_id(0), TILE_M, TILE_N, BAND);
  const uint warp = clkit_warp();
  const uint top = warp / (TILE_N / WARP_N) * WARP_M, left = warp % (TILE_N / WARP_N) * WARP_N;

  Copying copy;
  copy.k_left = tile.end_k - tile.first_k + STAGE_K;
  copy.a = copier_for(a, p.a, tile, A_K_DOWN, TILE_M, A_ALIGNMENT, tile.top, p.m);
  copy.b = copier_for(b, p.b, tile, B_K_DOWN, TILE_N, B_ALIGNMENT, tile.left, p.n);
#pragma unroll
  for (int i = 0; i < STAGES; ++i) {
    if (i > 0) end_stage(&copy);
    start_stage(&copy, stages + i);
  }
  CLKIT_CP_ASYNC_WAIT(STAGES - 1);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each step's fragments are loaded during the step before it, even across the end of a stage.
  Sum sums[STRIPS][STRIP_SUMS] = {{0}}, part[STRIPS][STRIP_SUMS] = {{0}};
  Fragments fragments[2];
  uint reading = 0;
  load_fragments(&fragments[0], stages, top, left, 0);
#pragma unroll 1
  for (uint k = tile.first_k; k < tile.end_k; k += STAGE_K) {
#pragma unroll
    for (int step = 0; step < STEPS; ++step) {
      const uint spent = reading;
      if (step == STEPS - 1) {
        end_stage(&copy);
        CLKIT_CP_ASYNC_WAIT(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        reading = reading == STAGES - 1 ? 0 : reading + 1;
      }
      load_fragments(&fragments[(step + 1) % 2], stages + reading, top, left, (step + 1) % STEPS);
      if (step == STEPS - 1) start_stage(&copy, stages + spent);
      multiply_step(INPUT == SPLIT ? part : sums, &fragments[step % 2], step);
    }
    if (INPUT == SPLIT) move_to_total(sums, part);
  }
  CLKIT_CP_ASYNC_WAIT(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  _Static_assert(sizeof stages >= GROUP / 32 * sizeof(StripRoom), "the stages become the warps' rooms");

#pragma unroll
  for (int i = 0; i < STRIPS; ++i) {
    const Strip strip = strip_at(p, c, tile.matrix, tile.top + top + 16 * i, tile.left + left);
    scale_strip(p, strip, sums[i], STRIP_SUMS, alpha, beta);
    store_strip(p, strip, sums[i], (local StripRoom*)stages + warp);
  }
}
