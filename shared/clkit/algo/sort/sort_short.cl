// A group sorts a tile of short lines in local memory, by a bitonic network. Each line is padded to a power
// of two. A key travels with its place in the tile, so no two are equal, and the sort is stable.
//
// The network's stages each compare the entries whose places differ in one bit. A work-item takes the entries
// whose places differ in HELD_BITS bits, and so does as many stages in its registers between barriers.
// Interface: 1
// Example defines: KEY_BYTES=4 VALUE_BYTES=8 FLOATING=1 LEAST_TILE=1024 GROUP=256 HELD_BITS=2
// Example defines: KEY_BYTES=8 VALUE_BYTES=0 FLOATING=0 LEAST_TILE=1024 GROUP=1 HELD_BITS=4

#include "sort.h"

#define HELD (1 << HELD_BITS)
#define TILE (LEAST_TILE > GROUP * HELD ? LEAST_TILE : GROUP * HELD)
#define SHARE (TILE / GROUP)
#define FOR_HELD(i) CLKIT_UNROLL for (uint i = 0; i < HELD; ++i)

// Unrolled, the loads are in flight together. Other compilers take too long over that.
#if CLKIT_NVIDIA_SM
#define UNROLL_ON_NVIDIA _Pragma("unroll")
#else
#define UNROLL_ON_NVIDIA _Pragma("unroll 1")
#endif
#define FOR_SHARE(i) UNROLL_ON_NVIDIA for (uint i = 0; i < SHARE; ++i)

#if KEY_BYTES == 4
typedef ulong Entry;
CLKIT_INLINE Entry entry_of(Key key, uint place) { return upsample(key, place); }
CLKIT_INLINE uint place_in(Entry entry) { return (uint)entry; }
CLKIT_INLINE bool goes_before(Entry a, Entry b) { return a < b; }
#else
typedef ulong2 Entry;
CLKIT_INLINE Entry entry_of(Key key, uint place) { return (Entry)(key, place); }
CLKIT_INLINE uint place_in(Entry entry) { return (uint)entry.y; }
CLKIT_INLINE bool goes_before(Entry a, Entry b) {
  return (a.x < b.x) | ((a.x == b.x) & ((uint)a.y < (uint)b.y));
}
#endif

/// A gap after every 16 entries keeps neighbouring work-items in different banks, whichever bits they hold.
CLKIT_INLINE uint padded(uint place) { return place + place / 16; }

/// One stage. A pair descends if its place has the bit `descending`.
CLKIT_INLINE void compare_pairs(Entry* held, uint bit, uint first_place, uint place_step, uint descending) {
  FOR_HELD(i) {
    if (i >> bit & 1) continue;
    const Entry a = held[i], b = held[i | 1 << bit];
    const bool swaps = goes_before(b, a) != (((first_place | i * place_step) & descending) != 0);
    held[i] = swaps ? b : a;
    held[i | 1 << bit] = swaps ? a : b;
  }
}

/// Sorts each run of HELD, or each line if that is shorter.
CLKIT_INLINE void sort_runs(local Entry* entries, uint line_bits) {
  UNROLL_ON_NVIDIA for (uint turn = 0; turn < SHARE / HELD; ++turn) {
    const uint first = (turn * GROUP + (uint)get_local_id(0)) * HELD;
    Entry held[HELD];
    FOR_HELD(i) held[i] = entries[padded(first) + i];
    CLKIT_UNROLL for (uint phase = 1; phase <= HELD_BITS; ++phase) {
      if (phase > line_bits) continue;
      CLKIT_UNROLL for (uint done = 0; done < HELD_BITS; ++done) {
        if (done < phase) compare_pairs(held, phase - 1 - done, first, 1, (phase < line_bits) << phase);
      }
    }
    FOR_HELD(i) entries[padded(first) + i] = held[i];
  }
}

/// The stages of up to HELD_BITS bits, from below `top` downwards.
CLKIT_INLINE void merge_step(local Entry* entries, uint top, uint descending) {
  const uint low = max(top, (uint)HELD_BITS) - HELD_BITS;
  UNROLL_ON_NVIDIA for (uint turn = 0; turn < SHARE / HELD; ++turn) {
    const uint own = turn * GROUP + (uint)get_local_id(0),
               first = (own >> low << (low + HELD_BITS)) + (own & ((1 << low) - 1));
    local Entry* start = entries + padded(first);
    Entry held[HELD];
    FOR_HELD(i) held[i] = start[padded(i << low)];
    CLKIT_UNROLL for (uint bit = HELD_BITS; bit > 0; --bit) {
      if (low + bit <= top) compare_pairs(held, bit - 1, first, 0, descending);
    }
    FOR_HELD(i) start[padded(i << low)] = held[i];
  }
}

/// Where a place of the tile lies in lines of some length, if it does.
typedef struct {
  ulong first_line;
  uint line_bits, n, keys_left;
} Tile;

CLKIT_INLINE uint own_place(uint i) { return i * GROUP + (uint)get_local_id(0); }
CLKIT_INLINE uint column_of(Tile tile, uint place) { return place & ((1 << tile.line_bits) - 1); }
CLKIT_INLINE bool exists(Tile tile, uint place, uint length) {
  return column_of(tile, place) < length &&
         (place >> tile.line_bits) * tile.n + column_of(tile, place) < tile.keys_left;
}
CLKIT_INLINE ulong index_of(Tile tile, uint place, uint length) {
  return tile.first_line * length + ((place >> tile.line_bits) * length + column_of(tile, place));
}

/// Each place of `to` gets the element from its source. They pass through local memory, since `to` may be
/// `from`.
#define PERMUTE(T, from, to)                                                   \
  barrier(CLK_LOCAL_MEM_FENCE);                                                \
  FOR_SHARE(i)                                                                 \
  if (to && exists(tile, own_place(i), n))                                     \
    ((local T*)entries)[own_place(i)] = from[index_of(tile, own_place(i), n)]; \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                         \
  FOR_SHARE(i)                                                                 \
  if (to && exists(tile, own_place(i), kept))                                  \
  to[to##_offset + index_of(tile, own_place(i), kept)] = ((local T*)entries)[sources[i]]

/// The last line of `count` keys may be short. `sorted` gets the first `kept` keys of each line, unless it is
/// null. `moved` gets their values, or if those are null their indices.
kernel CLKIT_GROUP(GROUP, 1) void sort_lines(global const Key* keys, ulong keys_offset, ulong count, uint n,
                                             uint line_bits, ulong flip, uint key_bits, global Key* sorted,
                                             ulong sorted_offset, uint kept, global const Value* values,
                                             ulong values_offset, global Value* moved, ulong moved_offset) {
  local Entry entries[TILE + TILE / 16];
  const ulong first_line = (ulong)get_group_id(0) * (TILE >> line_bits);
  const Tile tile = {first_line, line_bits, n, clkit_tile_length(first_line * n, TILE, count)};
  keys += keys_offset;
  FOR_SHARE(i) {
    const uint place = own_place(i);
    const bool is_key = exists(tile, place, n);
    const Key key = is_key ? keys[index_of(tile, place, n)] : 0;
    entries[padded(place)] = entry_of(is_key ? sorted_bits(key, flip, key_bits) : ~(Key)0, place);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sort_runs(entries, line_bits);

  // Each phase merges pairs of sorted runs.
  for (uint phase = HELD_BITS + 1; phase <= line_bits; ++phase) {
    for (int top = phase; top > 0; top -= HELD_BITS) {
      barrier(CLK_LOCAL_MEM_FENCE);
      merge_step(entries, top, (phase < line_bits) << phase);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  ushort sources[SHARE];
  FOR_SHARE(i) sources[i] = place_in(entries[padded(own_place(i))]);
  PERMUTE(Key, keys, sorted);
#if VALUE_BYTES
  if (!values) {
    FOR_SHARE(i) {
      if (exists(tile, own_place(i), kept))
        moved[moved_offset + index_of(tile, own_place(i), kept)] = column_of(tile, sources[i]);
    }
    return;
  }
  PERMUTE(Value, (values + values_offset), moved);
#else
  (void)values, (void)values_offset, (void)moved, (void)moved_offset;
#endif
}
