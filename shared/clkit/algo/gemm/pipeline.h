// How gemm_pipeline.cl brings tiles into local memory. Both operands end up as [depth][side], where
// the side is a row of a or a column of b, so that a work-item reads its factors as vectors.
#pragma once

// What is known about an operand when the kernel is compiled. Every function here is inlined, so
// these fields fold into constants.
typedef struct {
  uint side;     // TILE_M or TILE_N
  bool along_k;  // memory runs along k, so the copy has to transpose
  uint width;    // elements that one instruction copies
  bool is_hot;   // as in product.hpp
} Layout;

// Eight neighbours in k make one 32-byte sector. With the padding, a warp's transposing write of
// 8 depths x 4 sides then falls in 32 different banks.
#define PITCH(side) ((side) + WIDTH)
CLKIT_INLINE uint side_lanes(Layout layout) {
  const uint copies = layout.side / layout.width;
  return layout.along_k ? GROUP / 8 : copies < GROUP ? copies : GROUP;
}
CLKIT_INLINE uint depth_lanes(Layout layout) { return GROUP / side_lanes(layout); }
CLKIT_INLINE uint side_passes(Layout layout) { return layout.side / layout.width / side_lanes(layout); }
CLKIT_INLINE uint copy_count(Layout layout) { return layout.side * TILE_K / layout.width / GROUP; }

#define LONGER_SIDE (TILE_M > TILE_N ? TILE_M : TILE_N)
#define MOST_SIDE_PASSES (LONGER_SIDE * 8 / GROUP)
#define MOST_COPIES (LONGER_SIDE * TILE_K / GROUP)

// Ampere copies from global to local memory in the background. Older cards hold each copy in
// registers, from start_copy until end_tile.
#define COPIES_IN_BACKGROUND (CLKIT_NVIDIA_SM >= 80 && STAGES > 2)

// One work-item's state in copying an operand, tile after tile.
typedef struct {
  global const T* from;          // the tile's first side, at this work-item's first depth
  local T* to;                   // the place of its first copy
  uint sides[MOST_SIDE_PASSES];  // within the tile
  uint leading, depth;
  bool idle;
  T held[MOST_COPIES];
} Stream;

// Sides past the matrix's edge repeat the last one, so the main loop needs no guard. Their sums are never
// stored. A warp's cp.async of one address would take turns, so lanes that would do that stay idle.
CLKIT_INLINE void open_stream(Stream* stream, Layout layout, global const T* corner, uint leading, uint sides,
                              local T* tile) {
  const uint id = get_local_id(0);
  const uint side = layout.along_k ? id / depth_lanes(layout) : id % side_lanes(layout) * layout.width;
  stream->depth = layout.along_k ? id % depth_lanes(layout) : id / side_lanes(layout);
  stream->leading = leading;
  stream->idle = !layout.along_k && side >= sides;
  stream->from = corner + (size_t)stream->depth * (layout.along_k ? 1 : leading);
  stream->to = tile + stream->depth * PITCH(layout.side) + side;
#pragma unroll
  for (uint pass = 0; pass < MOST_SIDE_PASSES; ++pass) {
    stream->sides[pass] = min(side + pass * side_lanes(layout) * layout.width, sides - layout.width);
  }
}

CLKIT_INLINE uint depth_of(Layout layout, uint copy) {
  return copy / side_passes(layout) * depth_lanes(layout);
}

CLKIT_INLINE global const T* source_of(const Stream* stream, Layout layout, uint copy) {
  const size_t side = stream->sides[copy % side_passes(layout)], depth = depth_of(layout, copy);
  return stream->from + (layout.along_k ? side * stream->leading + depth : depth * stream->leading + side);
}

CLKIT_INLINE local T* place_of(const Stream* stream, Layout layout, uint copy) {
  return stream->to + depth_of(layout, copy) * PITCH(layout.side) +
         copy % side_passes(layout) * side_lanes(layout) * layout.width;
}

// A hint to the L2 cache. It needs PTX 7.4, which the first drivers for sm_80 and sm_86 lack.
#if CLKIT_NVIDIA_SM > 86
#define WHOLE_LINES ".L2::128B"
#else
#define WHOLE_LINES
#endif

// A predicate, not a branch: a branch would split the main loop, and stop instructions mixing.
#define COPY_IF(cache_and_size)                                                        \
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async." cache_and_size \
                   "; }" ::"r"((uint)(size_t)place_of(stream, layout, copy)),          \
                   "l"(from), "r"((uint)wanted), "n"(sizeof(T)))

CLKIT_INLINE void start_copy(Stream* stream, Layout layout, uint copy, bool wanted) {
  global const T* from = source_of(stream, layout, copy);
#if COPIES_IN_BACKGROUND
  wanted &= !stream->idle;
  if (layout.width == WIDTH && layout.is_hot) {
    COPY_IF("ca.shared.global" WHOLE_LINES " [%0], [%1], 16");
  } else if (layout.width == WIDTH) {
    COPY_IF("cg.shared.global" WHOLE_LINES " [%0], [%1], 16");
  } else {
    COPY_IF("ca.shared.global" WHOLE_LINES " [%0], [%1], %3");
  }
#else
  if (wanted && layout.width == WIDTH) unpack(stream->held + copy * WIDTH, *(global const Vector*)from);
  if (wanted && layout.width == 1) stream->held[copy] = *from;
#endif
}

CLKIT_INLINE void store_copy(local T* to, const T* values, Layout layout) {
  if (layout.width == WIDTH) {
    *(local Vector*)to = pack(values);
  } else {
    *to = *values;
  }
}

// Starts the copies of one step, so that the main loop can spread a tile's over `steps` of them.
CLKIT_INLINE void start_copies(Stream* stream, Layout layout, uint step, uint steps, bool wanted) {
  if (!COPIES_IN_BACKGROUND && !wanted) return;
#pragma unroll
  for (uint i = 0; i < MOST_COPIES; ++i) {
    // The depths of one side go together, since they share an address.
    const uint depth_passes = copy_count(layout) / side_passes(layout);
    const uint copy = i % depth_passes * side_passes(layout) + i / depth_passes;
    if (i < copy_count(layout) && i * steps / copy_count(layout) == step)
      start_copy(stream, layout, copy, wanted);
  }
}

// Moves on by `depths` in the matrix, and by `distance` in local memory.
CLKIT_INLINE void end_tile(Stream* stream, Layout layout, uint depths, int distance) {
#pragma unroll
  for (uint copy = 0; copy < MOST_COPIES; ++copy) {
    if (COPIES_IN_BACKGROUND || copy >= copy_count(layout)) continue;
    store_copy(place_of(stream, layout, copy), stream->held + copy * layout.width, layout);
  }
  stream->from += (size_t)depths * (layout.along_k ? 1 : stream->leading);
  stream->to += distance;
}

// The first tile takes what is left of k after the whole tiles, and zeros for the other depths.
CLKIT_INLINE void start_first_tile(Stream* stream, Layout layout, uint depths) {
  const T zeros[WIDTH] = {0};
#pragma unroll
  for (uint i = 0; i < MOST_COPIES; ++i) stream->held[i] = 0;
#pragma unroll
  for (uint copy = 0; copy < MOST_COPIES; ++copy) {
    if (copy >= copy_count(layout)) continue;
    const bool inside = stream->depth + depth_of(layout, copy) < depths;
    start_copy(stream, layout, copy, inside);
    if (!inside) store_copy(place_of(stream, layout, copy), zeros, layout);
  }
}

// Closes the batch of copies that await_tile counts as one tile.
CLKIT_INLINE void commit_copies(void) {
#if COPIES_IN_BACKGROUND
  __asm__ volatile("cp.async.commit_group;");
#endif
}

// Waits until the oldest tile in flight has arrived, for the whole group.
CLKIT_INLINE void await_tile(void) {
#if COPIES_IN_BACKGROUND
  __asm__ volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
}
