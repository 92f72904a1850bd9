// How gemm_nvidia.cl brings tiles into local memory. Both operands end up as [depth][side], where
// the side is a row of a or a column of b, so that a work-item reads its factors as vectors.
#pragma once

// What is known about an operand when the kernel is compiled. Every function here is inlined, so
// these fields fold into constants.
typedef struct {
  uint side;     // TILE_M or TILE_N
  bool along_k;  // memory runs along k, so the copy has to transpose
  uint piece;    // elements that one instruction copies
} Layout;

// Eight neighbours in k make one 32-byte sector. With the padding, a warp's transposing write of
// 8 depths x 4 sides then falls in 32 different banks.
#define PITCH(side) ((side) + WIDTH)
CLKIT_INLINE uint side_lanes(Layout layout) {
  const uint pieces = layout.side / layout.piece;
  return layout.along_k ? GROUP / 8 : pieces < GROUP ? pieces : GROUP;
}
CLKIT_INLINE uint depth_lanes(Layout layout) { return GROUP / side_lanes(layout); }
CLKIT_INLINE uint side_passes(Layout layout) { return layout.side / layout.piece / side_lanes(layout); }
CLKIT_INLINE uint copy_count(Layout layout) { return layout.side * TILE_K / layout.piece / GROUP; }

#define LONGER_SIDE (TILE_M > TILE_N ? TILE_M : TILE_N)
#define MOST_SIDE_PASSES (LONGER_SIDE * 8 / GROUP)
#define MOST_COPIES (LONGER_SIDE * TILE_K / GROUP)

// One work-item's share of copying an operand, tile after tile.
typedef struct {
  global const T* sources[MOST_SIDE_PASSES];
  uint depth_step;  // elements from one depth to the next
  uint depth;       // of its first copy, within the tile
  uint place;       // of its first copy, in local memory
  T held[MOST_COPIES];
} Stream;

// Sides past the matrix's edge repeat the last one, so the main loop needs no guard.
CLKIT_INLINE void open_stream(Stream* stream, Layout layout, global const T* matrix, uint leading,
                              uint first_side, uint sides, uint first_depth) {
  const uint id = get_local_id(0);
  const uint side = layout.along_k ? id / depth_lanes(layout) : id % side_lanes(layout) * layout.piece;
  stream->depth = layout.along_k ? id % depth_lanes(layout) : id / side_lanes(layout);
  stream->depth_step = layout.along_k ? 1 : leading;
  stream->place = stream->depth * PITCH(layout.side) + side;
#pragma unroll
  for (uint pass = 0; pass < MOST_SIDE_PASSES; ++pass) {
    const uint inside = min(first_side + side + pass * side_lanes(layout) * layout.piece, sides - layout.piece);
    stream->sources[pass] = matrix + (size_t)inside * (layout.along_k ? leading : 1) +
                            (size_t)(first_depth + stream->depth) * stream->depth_step;
  }
}

CLKIT_INLINE void advance_stream(Stream* stream, uint depths) {
#pragma unroll
  for (uint pass = 0; pass < MOST_SIDE_PASSES; ++pass) stream->sources[pass] += (size_t)depths * stream->depth_step;
}

CLKIT_INLINE uint depth_of(Layout layout, uint copy) { return copy / side_passes(layout) * depth_lanes(layout); }

CLKIT_INLINE global const T* source_of(const Stream* stream, Layout layout, uint copy) {
  return stream->sources[copy % side_passes(layout)] + (size_t)depth_of(layout, copy) * stream->depth_step;
}

CLKIT_INLINE uint place_of(const Stream* stream, Layout layout, uint copy) {
  return stream->place + depth_of(layout, copy) * PITCH(layout.side) +
         copy % side_passes(layout) * side_lanes(layout) * layout.piece;
}

// Ampere copies from global to local memory in the background. Older cards hold each piece in
// registers, from start_copy until finish_copies.
#define COPIES_IN_BACKGROUND (CLKIT_NVIDIA_SM >= 80 && STAGES > 2)

CLKIT_INLINE void start_copy(Stream* stream, Layout layout, uint copy, local T* tile) {
  global const T* from = source_of(stream, layout, copy);
#if COPIES_IN_BACKGROUND
  const uint to = (uint)(size_t)(tile + place_of(stream, layout, copy));
  if (layout.piece == WIDTH) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(from));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(sizeof(T)));
  }
#else
  (void)tile;
  if (layout.piece == WIDTH) {
    unpack(stream->held + copy * WIDTH, *(global const Vector*)from);
  } else {
    stream->held[copy] = *from;
  }
#endif
}

CLKIT_INLINE void store_piece(local T* to, const T* values, Layout layout) {
  if (layout.piece == WIDTH) {
    *(local Vector*)to = pack(values);
  } else {
    *to = *values;
  }
}

// Starts every `parts`th copy of a tile, so that the main loop can spread them among its steps.
CLKIT_INLINE void start_copies(Stream* stream, Layout layout, local T* tile, uint part, uint parts) {
#pragma unroll
  for (uint copy = 0; copy < MOST_COPIES; ++copy) {
    if (copy < copy_count(layout) && copy % parts == part) start_copy(stream, layout, copy, tile);
  }
}

CLKIT_INLINE void finish_copies(Stream* stream, Layout layout, local T* tile) {
#pragma unroll
  for (uint copy = 0; copy < MOST_COPIES; ++copy) {
    if (COPIES_IN_BACKGROUND || copy >= copy_count(layout)) continue;
    store_piece(tile + place_of(stream, layout, copy), stream->held + copy * layout.piece, layout);
  }
}

// The first tile takes what is left of k after the whole tiles, and zeros for the other depths.
CLKIT_INLINE void copy_first_tile(Stream* stream, Layout layout, local T* tile, uint depths) {
  const T zeros[WIDTH] = {0};
#pragma unroll
  for (uint copy = 0; copy < MOST_COPIES; ++copy) {
    if (copy >= copy_count(layout)) continue;
    if (stream->depth + depth_of(layout, copy) < depths) {
      start_copy(stream, layout, copy, tile);
    } else if (COPIES_IN_BACKGROUND) {
      store_piece(tile + place_of(stream, layout, copy), zeros, layout);
    } else {
#pragma unroll
      for (uint i = 0; i < WIDTH; ++i) stream->held[copy * layout.piece + i % layout.piece] = 0;
    }
  }
  finish_copies(stream, layout, tile);
  advance_stream(stream, depths);
}

// Ends one tile's copies.
CLKIT_INLINE void commit_copies(void) {
#if COPIES_IN_BACKGROUND
  asm volatile("cp.async.commit_group;");
#endif
}

// Waits until the oldest tile in flight has arrived, for the whole group.
CLKIT_INLINE void await_tile(void) {
#if COPIES_IN_BACKGROUND
  asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
}
