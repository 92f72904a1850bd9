// A product by fused multiply-adds, for large GPUs. A group computes a TILE_M x TILE_N tile of c, and a
// work-item ITEM_M x ITEM_N sums of it, in registers. Tiles of a and b pass through STAGES buffers
// in local memory, so that the next ones arrive while this one is multiplied. Their copies are
// issued during the first SPREAD of its TILE_K steps.
//
// Tiles that do not fill a last wave of groups are shared out evenly along k instead, as in
// Stream-K (Osama et al., 2023). add_partials then adds each tile's partial sums, always in the same order.
//
// Interface: 1
// Example defines: T=float WIDTH=4 TRANSPOSE_A=1 TRANSPOSE_B=1 ALIGNED_A=1 ALIGNED_B=0 A_HOT=0 B_HOT=1 GROUP=256 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=8 ITEM_N=8 STAGES=2 SPREAD=1
// Example defines: CLKIT_NVIDIA_SM=80 T=float WIDTH=4 TRANSPOSE_A=0 TRANSPOSE_B=0 ALIGNED_A=0 ALIGNED_B=1 A_HOT=0 B_HOT=1 GROUP=128 TILE_M=128 TILE_N=128 TILE_K=8 ITEM_M=16 ITEM_N=8 STAGES=3 SPREAD=4

#include <clkit/algo/gemm/operands.h>

// WIDTH elements are 16 bytes, the widest access.
typedef CLKIT_JOIN(T, WIDTH) Vector;

CLKIT_INLINE Vector pack(const T* from) { return CLKIT_JOIN(vload, WIDTH)(0, from); }
CLKIT_INLINE void unpack(T* to, Vector from) { CLKIT_JOIN(vstore, WIDTH)(from, 0, to); }

#include <clkit/algo/gemm/pipeline.h>

#define A_LAYOUT ((Layout){TILE_M, !TRANSPOSE_A, TRANSPOSE_A && ALIGNED_A ? WIDTH : 1, A_HOT})
#define B_LAYOUT ((Layout){TILE_N, TRANSPOSE_B, !TRANSPOSE_B && ALIGNED_B ? WIDTH : 1, B_HOT})
#define A_TILE_SIZE (TILE_K * PITCH(TILE_M))
#define STAGE_SIZE (A_TILE_SIZE + TILE_K * PITCH(TILE_N))

// A warp's lanes stand in a 4 x 8 grid. Each owns squares of WIDTH x WIDTH sums, one grid apart.
// Nothing relies on their running in step.
#define WARP 32
#define LANES_M 4
#define LANES_N 8
#define WARPS_N (TILE_N / (LANES_N * ITEM_N))
#define ROW_OF(i) ((i) / WIDTH * WIDTH * LANES_M + (i) % WIDTH)
#define COLUMN_OF(j) ((j) / WIDTH * WIDTH * LANES_N + (j) % WIDTH)

#define BAND 16

#if GROUP * ITEM_M * ITEM_N != TILE_M * TILE_N || TILE_K % 8 != 0 || SPREAD >= TILE_K
#error "the work-items must cover the tile exactly, and TILE_K must be a multiple of 8 above SPREAD"
#endif

// Lanes go in Z-order: local memory serves a warp's vector read in half the time when pairs of
// neighbouring lanes read the same address.
CLKIT_INLINE uint first_row(void) {
  const uint id = get_local_id(0);
  return id / WARP / WARPS_N * LANES_M * ITEM_M + (id / 16 % 2 * 2 + id % 2) * WIDTH;
}
CLKIT_INLINE uint first_column(void) {
  const uint id = get_local_id(0);
  return id / WARP % WARPS_N * LANES_N * ITEM_N + id / 2 % LANES_N * WIDTH;
}

typedef struct {
  T a[ITEM_M], b[ITEM_N];
} Factors;

CLKIT_INLINE void load_factors(Factors* factors, local const T* a, local const T* b, uint depth) {
  a += depth * PITCH(TILE_M);
  b += depth * PITCH(TILE_N);
#pragma unroll
  for (uint i = 0; i < ITEM_M; i += WIDTH) unpack(factors->a + i, *(local const Vector*)(a + ROW_OF(i)));
#pragma unroll
  for (uint j = 0; j < ITEM_N; j += WIDTH) unpack(factors->b + j, *(local const Vector*)(b + COLUMN_OF(j)));
}

// Back and forth, so that each multiply-add shares an operand with the one before it.
CLKIT_INLINE void add_outer_product(T sums[ITEM_M][ITEM_N], const Factors* factors) {
#pragma unroll
  for (uint step = 0; step < ITEM_M * ITEM_N; ++step) {
    const uint i = step / ITEM_N, j = i % 2 ? ITEM_N - 1 - step % ITEM_N : step % ITEM_N;
    sums[i][j] += factors->a[i] * factors->b[j];
  }
}

CLKIT_INLINE void end_tiles(Stream* a, Stream* b, uint depths, int distance) {
  end_tile(a, A_LAYOUT, depths, distance);
  end_tile(b, B_LAYOUT, depths, distance);
  commit_copies();
}

// Starts the copies of all stages but the last, and waits for the first.
CLKIT_INLINE void fill_pipeline(Stream* a, Stream* b, int tiles, uint first_depths) {
  start_first_tile(a, A_LAYOUT, first_depths);
  start_first_tile(b, B_LAYOUT, first_depths);
  end_tiles(a, b, first_depths, STAGE_SIZE);
#pragma unroll
  for (int tile = 1; tile < STAGES - 1; ++tile) {
    start_copies(a, A_LAYOUT, 0, 1, tile < tiles);
    start_copies(b, B_LAYOUT, 0, 1, tile < tiles);
    end_tiles(a, b, TILE_K, STAGE_SIZE);
  }
  await_tile();
}

CLKIT_INLINE void accumulate(T sums[ITEM_M][ITEM_N], Stream* a, Stream* b, local const T* stages,
                             uint depths) {
  const int tiles = divide_up(depths, TILE_K);
  fill_pipeline(a, b, tiles, depths - (tiles - 1) * TILE_K);

  // One set of factors is loaded while the other is multiplied.
  Factors factors[2];
  local const T *a_factors = stages + first_row(), *b_factors = stages + A_TILE_SIZE + first_column();
  load_factors(&factors[0], a_factors, b_factors, 0);

  // The stage that is being filled is the one before the stage that is being read.
  const int onward = STAGE_SIZE, back_to_first = -(STAGES - 1) * STAGE_SIZE;
  int stage = 0;
#pragma unroll 1
  for (int tiles_left = tiles; tiles_left > 0; --tiles_left) {
#pragma unroll
    for (uint depth = 0; depth < TILE_K; ++depth) {
      if (depth == TILE_K - 1) {
        end_tiles(a, b, TILE_K, stage == 0 ? back_to_first : onward);
        await_tile();
        stage = stage == STAGES - 1 ? 0 : stage + 1;
        a_factors += stage == 0 ? back_to_first : onward;
        b_factors += stage == 0 ? back_to_first : onward;
      }
      load_factors(&factors[(depth + 1) % 2], a_factors, b_factors, (depth + 1) % TILE_K);
      start_copies(a, A_LAYOUT, depth, SPREAD, tiles_left >= STAGES);
      start_copies(b, B_LAYOUT, depth, SPREAD, tiles_left >= STAGES);
      add_outer_product(sums, &factors[depth % 2]);
    }
  }
}

CLKIT_INLINE void store_whole_tile(global T* c, uint leading, T sums[ITEM_M][ITEM_N], T alpha, T beta) {
  c += (size_t)first_row() * leading + first_column();
#pragma unroll
  for (uint top = 0; top < ITEM_M; top += WIDTH) {
    // A band's reads all go out before its first write, or each would wait for memory in turn.
    Vector old[ITEM_N];
#pragma unroll
    for (uint v = 0; v < ITEM_N; ++v) {
      global T* at = c + (size_t)ROW_OF(top + v % WIDTH) * leading + COLUMN_OF(v / WIDTH * WIDTH);
      old[v] = beta == 0 ? 0 : *(global Vector*)at;
    }
#pragma unroll
    for (uint v = 0; v < ITEM_N; ++v) {
      global T* at = c + (size_t)ROW_OF(top + v % WIDTH) * leading + COLUMN_OF(v / WIDTH * WIDTH);
      *(global Vector*)at = alpha * pack(&sums[top + v % WIDTH][v / WIDTH * WIDTH]) + beta * old[v];
    }
  }
}

// A warp passes its sums through local memory, a band at a time, so that its lanes write neighbouring
// elements. Stored unscaled, the sums would be tied to registers whose banks slow the main loop by 7%.
#define BAND_ROWS (LANES_M * WIDTH)
#define BAND_COLUMNS (LANES_N * ITEM_N)
#define BANDS_SIZE (GROUP * WIDTH * ITEM_N)
CLKIT_INLINE void store_ragged_tile(global T* c, uint leading, int rows, int columns, T sums[ITEM_M][ITEM_N],
                                    T alpha, T beta, local T* bands) {
  const int lane = get_local_id(0) % WARP, own_row = first_row() % BAND_ROWS,
            own_column = first_column() % BAND_COLUMNS;
  const int top = first_row() - own_row, left = first_column() - own_column + lane;
  local T* band = bands + get_local_id(0) / WARP * BAND_ROWS * BAND_COLUMNS;
  c += (size_t)top * leading + left;
  rows -= top, columns -= left;
#pragma unroll
  for (int first = 0; first < ITEM_M; first += WIDTH) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int v = 0; v < ITEM_N; ++v) {
      const int i = v % WIDTH, j = v / WIDTH * WIDTH;
      *(local Vector*)(band + (own_row + i) * BAND_COLUMNS + own_column + COLUMN_OF(j)) =
          alpha * pack(&sums[first + i][j]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int row = 0; row < BAND_ROWS; row += 4, c += 4 * (size_t)leading, rows -= 4) {
#define FOR_PLACES(v) \
  _Pragma("unroll") for (int v = 0; v < ITEM_N; ++v) if (v % 4 < rows && v / 4 * WARP < columns)
#define PLACE(v) c[v % 4 * (size_t)leading + v / 4 * WARP]
      T old[ITEM_N] = {0};
      if (beta != 0) FOR_PLACES(v) old[v] = PLACE(v);
      FOR_PLACES(v)
      PLACE(v) = band[(row + v % 4) * BAND_COLUMNS + v / 4 * WARP + lane] + beta * old[v];
    }
  }
}

// The first `whole_tiles` groups compute a tile each. The other tiles' steps of TILE_K are counted
// end to end, `shared_steps` in all, and each later group takes `steps_each` of them.
kernel CLKIT_GROUP(GROUP, 1) void multiply(Problem p, T alpha, T beta, global const T* a, global const T* b,
                                           global T* c, uint whole_tiles, uint shared_steps, uint steps_each,
                                           global T* partials) {
  local T stages[STAGES * STAGE_SIZE > BANDS_SIZE ? STAGES * STAGE_SIZE : BANDS_SIZE]
      __attribute__((aligned(16)));
  const uint a_leading = p.a.leading, b_leading = p.b.leading, c_leading = p.c.leading;
  const uint group = get_group_id(0), steps = divide_up(p.k, TILE_K);
  const bool whole = group < whole_tiles;
  uint step = whole ? 0 : (group - whole_tiles) * steps_each;
  const uint end = whole ? steps : min(step + steps_each, shared_steps);

  // A group's steps may run from the end of one tile into the start of the next.
  while (step < end) {
    const uint count = min(end - step, steps - step % steps), start = step % steps * TILE_K;
    const Tile tile = tile_at(p, whole ? group : whole_tiles + step / steps, TILE_M, TILE_N, BAND);
    Stream from_a, from_b;
    open_stream(&from_a, A_LAYOUT, a + start_of(p.a, tile.matrix) + A_INDEX(tile.top, start), a_leading,
                p.m - tile.top, stages);
    open_stream(&from_b, B_LAYOUT, b + start_of(p.b, tile.matrix) + B_INDEX(start, tile.left), b_leading,
                p.n - tile.left, stages + A_TILE_SIZE);

    T sums[ITEM_M][ITEM_N];
#pragma unroll
    for (uint i = 0; i < ITEM_M * ITEM_N; ++i) sums[i / ITEM_N][i % ITEM_N] = 0;
    accumulate(sums, &from_a, &from_b, stages, min(count * TILE_K, p.k - start));

    global T* to = whole ? c + start_of(p.c, tile.matrix) + (size_t)tile.top * c_leading + tile.left
                         : partials + (size_t)(group - whole_tiles + step / steps) * TILE_M * TILE_N;
    const bool fits = tile.top + TILE_M <= p.m && tile.left + TILE_N <= p.n;
    if (!whole || (fits && c_leading % WIDTH == 0 && (size_t)to % sizeof(Vector) == 0)) {
      store_whole_tile(to, whole ? c_leading : TILE_N, sums, whole ? alpha : 1, whole ? beta : 0);
    } else {
      store_ragged_tile(to, c_leading, p.m - tile.top, p.n - tile.left, sums, alpha, beta, stages);
    }
    step += count;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// A work-item for each vector of each shared tile.
kernel CLKIT_GROUP(GROUP, 1) void add_partials(Problem p, T alpha, T beta, global T* c, uint whole_tiles,
                                               uint steps_each, global const Vector* partials) {
  const uint vectors = TILE_M * TILE_N / WIDTH, steps = divide_up(p.k, TILE_K);
  const uint number = get_global_id(0) / vectors, place = get_global_id(0) % vectors;
  const Tile tile = tile_at(p, whole_tiles + number, TILE_M, TILE_N, BAND);
  const uint row = tile.top + place * WIDTH / TILE_N, column = tile.left + place * WIDTH % TILE_N;
  if (row >= p.m || column >= p.n) return;

  const uint first = number * steps / steps_each, last = ((number + 1) * steps - 1) / steps_each;
  Vector total = 0;
  partials += (size_t)(first + number) * vectors + place;
  for (uint group = first; group <= last; group += 8, partials += 8 * vectors) {
    Vector loaded[8];  // all in flight together
#pragma unroll
    for (uint i = 0; i < 8; ++i) loaded[i] = group + i <= last ? partials[i * vectors] : 0;
#pragma unroll
    for (uint i = 0; i < 8; ++i) total += loaded[i];
  }

  global T* to = c + start_of(p.c, tile.matrix) + (size_t)row * p.c.leading + column;
  if (beta == 0 && column + WIDTH <= p.n && (size_t)to % sizeof(Vector) == 0) {
    *(global Vector*)to = alpha * total;
    return;
  }
  T sums[WIDTH];
  unpack(sums, total);
#pragma unroll
  for (uint j = 0; j < WIDTH; ++j) {
    if (column + j < p.n) store_result(to + j, sums[j], alpha, beta);
  }
}
