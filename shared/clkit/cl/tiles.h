// A tile is a stretch of an array that the work-items along a group's x hold in their registers:
// CLKIT_ITEMS vectors of CLKIT_LANES each. Neighbouring work-items hold neighbouring vectors. Each row
// of a two-dimensional group has a tile of its own. On a CPU, let a group be one work-item.
//
//     floatn x[CLKIT_ITEMS];
//     clkit_load_tile(x, in + start, n - start, 0);
//     CLKIT_FOR_ITEMS(i) x[i] *= 2;
//     clkit_store_tile(x, out + start, n - start);
//
// For any number type T, where `count` is how many elements there are, and may exceed the tile:
//
//     void clkit_load_tile(values, from, count, fill)        the places past `count` get `fill`
//     void clkit_store_tile(values, to, count)
//     void clkit_rank_tile(values, ranks, count, staged)     where a stable sort would put each value
//     void clkit_permute_tile(values, ranks, staged)         puts each value there
//     void clkit_sort_tile(values, count, staged)            both; NaN goes last, as in NumPy
//
// `ranks` is a uintn[CLKIT_ITEMS], and `staged` local memory for a tile of T, free again on return. The
// last three hold barriers, so every work-item of the group must call them.
#pragma once

#include <clkit/cl/lanes.h>

#ifndef CLKIT_ITEMS
#define CLKIT_ITEMS 1
#endif

// A CPU's one work-item holds far more than its registers do.
#if CLKIT_ITEMS <= 32
#define CLKIT_FOR_ITEMS(item) CLKIT_UNROLL for (uint item = 0; item < CLKIT_ITEMS; ++item)
#else
#define CLKIT_FOR_ITEMS(item) for (uint item = 0; item < CLKIT_ITEMS; ++item)
#endif

/// The work-items that share a tile. Defining CLKIT_TILE_WIDTH as that number saves registers on NVIDIA.
CLKIT_INLINE uint clkit_tile_width(void) {
#ifdef CLKIT_TILE_WIDTH
  return CLKIT_TILE_WIDTH;
#else
  return get_local_size(0);
#endif
}

/// In elements.
CLKIT_INLINE uint clkit_tile_size(void) { return clkit_tile_width() * CLKIT_ITEMS * CLKIT_LANES; }

/// Where in the tile this work-item's vector starts.
CLKIT_INLINE uint clkit_tile_index(uint item) {
  return (item * clkit_tile_width() + (uint)get_local_id(0)) * CLKIT_LANES;
}

/// How many of n elements lie in the tile of `size` that begins at `start`.
CLKIT_INLINE uint clkit_tile_length(ulong start, uint size, ulong n) {
  return start < n ? min(n - start, (ulong)size) : 0;
}

// Counted from this work-item's first element, every offset is a constant if the group's width is.
#define CLKIT_DEFINE_TILE_MOVES(T, Vector)                                                        \
  CLKIT_GENERIC void clkit_load_tile(Vector* values, global const T* from, ulong count, T fill) { \
    const int left = clkit_tile_length(0, clkit_tile_size(), count) - clkit_tile_index(0);        \
    const int in_vectors = clkit_is_quick(from) ? left - CLKIT_LANES : -1;                        \
    from += clkit_tile_index(0);                                                                  \
    CLKIT_FOR_ITEMS(item) {                                                                       \
      const int at = item * clkit_tile_width() * CLKIT_LANES;                                     \
      CLKIT_LANES_OF(T) lanes;                                                                    \
      if (at <= in_vectors) {                                                                     \
        lanes.all = clkit_load_quick(from + at);                                                  \
      } else {                                                                                    \
        CLKIT_FOR_LANES(i) lanes.lane[i] = at + (int)i < left ? from[at + (int)i] : fill;         \
      }                                                                                           \
      values[item] = lanes.all;                                                                   \
    }                                                                                             \
  }                                                                                               \
  CLKIT_GENERIC void clkit_store_tile(const Vector* values, global T* to, ulong count) {          \
    const int left = clkit_tile_length(0, clkit_tile_size(), count) - clkit_tile_index(0);        \
    const int in_vectors = clkit_is_quick(to) ? left - CLKIT_LANES : -1;                          \
    to += clkit_tile_index(0);                                                                    \
    CLKIT_FOR_ITEMS(item) {                                                                       \
      const int at = item * clkit_tile_width() * CLKIT_LANES;                                     \
      const CLKIT_LANES_OF(T) lanes = {values[item]};                                             \
      if (at <= in_vectors) {                                                                     \
        clkit_store_quick(lanes.all, to + at);                                                    \
      } else {                                                                                    \
        CLKIT_FOR_LANES(i) if (at + (int)i < left) to[at + (int)i] = lanes.lane[i];               \
      }                                                                                           \
    }                                                                                             \
  }

// The calls below treat a work-item's vectors as one array of numbers.
#define CLKIT_HELD (CLKIT_ITEMS * CLKIT_LANES)
#if CLKIT_HELD <= 32
#define CLKIT_FOR_HELD(i) CLKIT_UNROLL for (uint i = 0; i < CLKIT_HELD; ++i)
#else
#define CLKIT_FOR_HELD(i) for (uint i = 0; i < CLKIT_HELD; ++i)
#endif
CLKIT_INLINE uint clkit_held_index(uint i) { return clkit_tile_index(i / CLKIT_LANES) + i % CLKIT_LANES; }

#define CLKIT_SORTS_BEFORE(a, b) (((a) < (b)) | (((a) == (a)) & ((b) != (b))))

// A merge sort in which no value leaves its work-item. In each round, a value's new rank is its rank in
// its own sorted run, plus the number that go before it in the neighbouring run, which a bisection finds.
// A round must not end in a barrier: PoCL 3 cannot compile that for groups of one.
#define CLKIT_DEFINE_TILE_SORT(T, Vector)                                                                    \
  CLKIT_GENERIC uint clkit_merged_rank(T value, uint rank, uint run, uint length, local const T* staged) {   \
    const uint other = (rank ^ run) & -run, end = min(other + run, length);                                  \
    uint before = 0;                                                                                         \
    for (uint step = run; step > 0; step /= 2) {                                                             \
      const T met = staged[min(other + before + step, clkit_tile_size()) - 1];                               \
      const bool wins = CLKIT_SORTS_BEFORE(met, value) | ((other < rank) & !CLKIT_SORTS_BEFORE(value, met)); \
      before += (wins & (other + before + step <= end)) ? step : 0;                                          \
    }                                                                                                        \
    return rank < length ? (rank & ~run) + before : rank;                                                    \
  }                                                                                                          \
  CLKIT_GENERIC void clkit_rank_tile(const Vector* values, uintn* ranks, ulong count, local T* staged) {     \
    const T* value = (const T*)values;                                                                       \
    uint* rank = (uint*)ranks;                                                                               \
    const uint length = clkit_tile_length(0, clkit_tile_size(), count);                                      \
    CLKIT_FOR_HELD(i) rank[i] = clkit_held_index(i);                                                         \
    for (uint run = 1; run < clkit_tile_size(); run *= 2) {                                                  \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                          \
      CLKIT_FOR_HELD(i) staged[rank[i]] = value[i];                                                          \
      barrier(CLK_LOCAL_MEM_FENCE);                                                                          \
      CLKIT_FOR_HELD(i) rank[i] = clkit_merged_rank(value[i], rank[i], run, length, staged);                 \
    }                                                                                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
  }                                                                                                          \
  CLKIT_GENERIC void clkit_permute_tile(Vector* values, const uintn* ranks, local T* staged) {               \
    CLKIT_FOR_HELD(i) staged[((const uint*)ranks)[i]] = ((const T*)values)[i];                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
    CLKIT_FOR_HELD(i)((T*)values)[i] = staged[clkit_held_index(i)];                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
  }                                                                                                          \
  CLKIT_GENERIC void clkit_sort_tile(Vector* values, ulong count, local T* staged) {                         \
    uintn ranks[CLKIT_ITEMS];                                                                                \
    clkit_rank_tile(values, ranks, count, staged);                                                           \
    clkit_permute_tile(values, ranks, staged);                                                               \
  }

#define CLKIT_DEFINE_TILES(T, lowest, highest) \
  CLKIT_DEFINE_TILE_MOVES(T, CLKIT_WIDEN(T)) CLKIT_DEFINE_TILE_SORT(T, CLKIT_WIDEN(T))
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_TILES)
