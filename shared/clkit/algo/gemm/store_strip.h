// The way out for a strip of STRIP_COLUMNS. Writing part of a sector of memory takes several times as long as
// writing all of it. So where the rows of c do not start at sectors, a warp first gathers them in its room.
#pragma once

#include <clkit/algo/gemm/strips.h>

#define SECTOR_BYTES 32
#define STRIP_SUMS (STRIP_COLUMNS / 2)
#define HAS_LONG_ROWS (STRIP_COLUMNS * OUTPUT_BYTES >= 256)

// Short rows of 16-bit numbers have few whole sectors, however they are written.
#if OUTPUT_BYTES == 2 && !HAS_LONG_ROWS
#define DIRECT_ALIGNMENT sizeof(Pair)
#else
#define DIRECT_ALIGNMENT SECTOR_BYTES
#endif

#if HAS_LONG_ROWS

// Half of the strip's rows at a time. Each is shifted so that its chunks of 16 bytes are those of c.
#define CHUNK (16 / OUTPUT_BYTES)
#define ROOM_COLUMNS (STRIP_COLUMNS < 32 * CHUNK ? STRIP_COLUMNS : 32 * CHUNK)
#define ROOM_CHUNKS (ROOM_COLUMNS / CHUNK)
typedef union {
  Element rows[8][ROOM_COLUMNS + CHUNK];
  uint4 chunks[8][ROOM_CHUNKS + 1];
} StripRoom;

CLKIT_INLINE uint shift_of(global const Element* row) { return (uint)(size_t)row % 16 / OUTPUT_BYTES; }

// Writes the whole chunks, and then what is left at both ends of each row.
CLKIT_INLINE void empty_room(local const StripRoom* room, Strip strip, uint top, uint left, uint rows,
                             uint columns) {
#pragma unroll
  for (uint i = 0; i < 8 * ROOM_CHUNKS; i += CLKIT_WARP) {
    const uint row = (i + clkit_lane()) / ROOM_CHUNKS, chunk = (i + clkit_lane()) % ROOM_CHUNKS;
    global Element* to = element_at(strip, top + row, left);
    const int column = chunk * CHUNK - shift_of(to);
    if (row < rows && column >= 0 && column + CHUNK <= (int)columns)
      *(global uint4*)(to + column) = room->chunks[row][chunk];
  }
#pragma unroll
  for (uint i = 0; i < 8 * 2 * CHUNK; i += CLKIT_WARP) {
    const uint row = (i + clkit_lane()) / (2 * CHUNK);
    global Element* to = element_at(strip, top + row, left);
    const uint start = shift_of(to), end = start + columns;
    const bool is_head = clkit_lane() / CHUNK % 2 == 0;
    const uint place = (is_head ? 0 : end / CHUNK * CHUNK) + clkit_lane() % CHUNK;
    if (row < rows && place >= start && place < end && (!is_head || start > 0))
      to[place - start] = room->rows[row][place];
  }
}

CLKIT_INLINE void store_by_rows(Problem p, Strip strip, const Sum* sums, local StripRoom* room) {
  const uint row = clkit_lane() / 4, column = clkit_lane() % 4 * 2;
#pragma unroll
  for (uint lower = 0; lower < 16; lower += 8) {
    const uint top = strip.row - row + lower, left = strip.column - column;
    local Element* own = room->rows[row] + shift_of(element_at(strip, top + row, left)) + column;
#pragma unroll
    for (uint first = 0; first < STRIP_COLUMNS; first += ROOM_COLUMNS) {
      const uint columns = STRIP_COLUMNS - first < ROOM_COLUMNS ? STRIP_COLUMNS - first : ROOM_COLUMNS;
      clkit_warp_barrier();
#pragma unroll
      for (uint i = 0; i < ROOM_COLUMNS / 2; ++i) {
        if (2 * i < columns && row_of_sum(i) == lower)
          own[column_of_sum(i)] = to_element(sums[first / 2 + i]);
      }
      clkit_warp_barrier();
      empty_room(room, strip, top, left + first, sub_sat(p.m, top), min(sub_sat(p.n, left + first), columns));
    }
  }
}

#else

// Up to 32 columns at a time, and an element for each lane.
typedef struct {
  Pair rows[16][17];
} StripRoom;

CLKIT_INLINE void store_by_rows(Problem p, Strip strip, const Sum* sums, local StripRoom* room) {
  const uint lane = clkit_lane(), width = STRIP_COLUMNS < 32 ? STRIP_COLUMNS : 32;
  const uint top = strip.row - lane / 4 + lane / width, left = strip.column - lane % 4 * 2 + lane % width;
#pragma unroll
  for (int first = 0; first < STRIP_SUMS; first += 16) {
    clkit_warp_barrier();
#pragma unroll
    for (int i = 0; i < 16; i += 2) {
      if (i < STRIP_SUMS)
        room->rows[lane / 4 + row_of_sum(i)][lane % 4 + column_of_sum(i) / 2] =
            to_pair(sums[first + i], sums[first + i + 1]);
    }
    clkit_warp_barrier();
    const uint column = left + 2 * first, end = column < p.n ? min(sub_sat(p.m, top), 16 - lane / width) : 0;
    global uchar* to = (global uchar*)element_at(strip, top, column);
#pragma unroll 4
    for (uint row = 0; row < end; row += 32 / width)
      *(global Element*)(to + row * strip.row_bytes) =
          ((local Element*)room->rows[row + lane / width])[lane % width];
  }
}

#endif

#if OUTPUT_BYTES == 2
// A row's four lanes hold half a sector of each 8 columns. Neighbours trade pairs, and so write whole ones.
CLKIT_INLINE void store_in_fours(Problem p, Strip strip, const Sum* sums) {
  const bool is_odd = clkit_lane() % 2;
  if (is_odd) strip.column += 6;
#pragma unroll
  for (int four = 0; four < STRIP_SUMS / 4; ++four) {
    const int i = four / 2 * 8 + four % 2 * 2;
    const Pair left = to_pair(sums[i], sums[i + 1]), right = to_pair(sums[i + 4], sums[i + 5]);
    const Pair traded = clkit_shuffle(is_odd ? left : right, clkit_lane() ^ 1);
    if (in_c(p, strip, i))
      *(global uint2*)place_of_sum(strip, i) = is_odd ? (uint2)(traded, right) : (uint2)(left, traded);
  }
}
#endif

CLKIT_INLINE void store_strip(Problem p, Strip strip, const Sum* sums, local StripRoom* room) {
#if C_TURNED
  (void)room;
#pragma unroll
  for (int i = 0; i < STRIP_SUMS; ++i) {
    if (in_c(p, strip, i)) *place_of_sum(strip, i) = to_element(sums[i]);
  }
#else
  const uint starts = (size_t)strip.matrix | strip.row_bytes;
  if (starts % DIRECT_ALIGNMENT != 0 || p.n % 2 != 0) return store_by_rows(p, strip, sums, room);
#if OUTPUT_BYTES == 2
  if (starts % 8 == 0 && p.n % 4 == 0) return store_in_fours(p, strip, sums);
#endif
#pragma unroll
  for (int i = 0; i < STRIP_SUMS; i += 2) {
    if (in_c(p, strip, i)) *(global Pair*)place_of_sum(strip, i) = to_pair(sums[i], sums[i + 1]);
  }
#endif
}
