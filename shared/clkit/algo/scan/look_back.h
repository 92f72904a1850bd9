// A scan across the groups of one launch, on any GPU. Each tile publishes its total, and later its prefix:
// the total of itself and all before it. No group relies on another's progress, since a work-item that has
// waited too long totals the missing tile itself (Smith, Levien and Owens, "Decoupled Fallback", 2025).
//
// The file that includes this defines CLKIT_VALUE, the type Source, and total_of_tile. Its row gives the
// WINDOW of tiles that a group watches at once, and its PATIENCE, in looks.
#pragma once

#include <clkit/cl/group_operator.h>

CLKIT_INLINE CLKIT_VALUE total_of_tile(Source source, uint tile);

enum { PENDING, TOTAL, PREFIX };

// Each 16 bits of a value share a word with the status, so 32-bit atomics suffice, and no fence is needed.
#define PIECES (sizeof(CLKIT_VALUE) / 2)
typedef union {
  CLKIT_VALUE value;
  ushort pieces[PIECES];
} Pieces;

/// All 0 at the launch. It fills a sector of the cache.
typedef struct {
  uint words[8];
} TileState;

typedef struct {
  CLKIT_VALUE value;
  uint status;
} Report;

CLKIT_INLINE void publish(global TileState* state, CLKIT_VALUE value, uint status) {
  const Pieces own = {value};
  if (get_local_id(0) > 0) return;
  CLKIT_UNROLL for (uint i = 0; i < PIECES; ++i) atomic_xchg(state->words + i, status << 16 | own.pieces[i]);
}

CLKIT_INLINE Report await_report(global TileState* states, int tile, Source source) {
  if (tile < 0) return (Report){clkit_identity(), PREFIX};
  for (int look = 0; look < PATIENCE; ++look) {
    Pieces seen;
    uint status = TOTAL | PREFIX;  // the pieces of two different values leave it PENDING
    CLKIT_UNROLL for (uint i = 0; i < PIECES; ++i) {
      // A plain read is quicker, but a cache may go on serving it an old word.
      volatile global uint* at = states[tile].words + i;
      const uint word = look % 16 < 15 ? *at : atomic_or(at, 0);
      seen.pieces[i] = word, status &= word >> 16;
    }
    if (status != PENDING) return (Report){seen.value, status};
  }
  return (Report){total_of_tile(source, tile), TOTAL};
}

/// Takes the total of this group's tile, and returns those of all tiles before it, combined.
CLKIT_INLINE CLKIT_VALUE look_back(global TileState* states, CLKIT_VALUE total, Source source,
                                   local Report* reports) {
  const int tile = get_group_id(0);
  publish(states + tile, total, TOTAL);
  CLKIT_VALUE before = clkit_identity();
  bool is_whole = false;
  for (int first = tile - WINDOW; !is_whole; first -= WINDOW) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < WINDOW; i += GROUP)
      reports[i] = await_report(states, first + i, source);
    barrier(CLK_LOCAL_MEM_FENCE);
    CLKIT_VALUE window = clkit_identity();
#pragma unroll 16
    for (int i = 0; i < WINDOW; ++i) {
      const Report report = reports[i];
      window = report.status == PREFIX ? report.value : clkit_combine(window, report.value);
      is_whole |= report.status == PREFIX;
    }
    before = clkit_combine(window, before);
  }
  publish(states + tile, clkit_combine(before, total), PREFIX);
  return before;
}
