// For kernels that filter a clkit::PictureBuffer. Define CHANNELS, from 1 to 4.
//
// The channels are interleaved, so a value's neighbours lie CHANNELS bytes to its left and right, and
// x counts values rather than pixels. A span is 16 values from a multiple of 16. It is kept as four
// little-endian words, which a GPU moves with one instruction and works on four values at a time.
#pragma once

#define CLKIT_SPAN 16

typedef struct {
  int row_size;  // values in a row
  int height;
  int pitch;  // from one row to the next: row_size, rounded up to whole spans at least
} PictureLayout;

// Where a row starts. Above and below the picture lies its nearest row.
CLKIT_INLINE size_t clkit_row_start(PictureLayout layout, int y) {
  return (size_t)(uint)clamp(y, 0, layout.height - 1) * (uint)layout.pitch;
}

// x itself or, past an end of the row, the same channel of the nearest pixel.
CLKIT_INLINE int clkit_nearest_in_row(PictureLayout layout, int x) {
  const int channel = (x % CHANNELS + CHANNELS) % CHANNELS;
  return clamp(x, channel, layout.row_size - CHANNELS + channel);
}

CLKIT_INLINE uchar clkit_value_at(global const uchar* picture, PictureLayout layout, int x, int y) {
  return picture[clkit_row_start(layout, y) + clkit_nearest_in_row(layout, x)];
}

CLKIT_INLINE uint4 clkit_load_span(global const uchar* picture, PictureLayout layout, int x, int y) {
  return *(global const uint4*)(picture + clkit_row_start(layout, y) + x);
}

// Does nothing below the last row.
CLKIT_INLINE void clkit_store_span(global uchar* picture, PictureLayout layout, int x, int y, uint4 span) {
  if (y < layout.height) *(global uint4*)(picture + clkit_row_start(layout, y) + x) = span;
}

// A mask of a span's first `count` values. The count may lie outside 0 to 16.
CLKIT_INLINE uint4 clkit_first_values(int count) {
  const int4 bits = 8 * (count - (int4)(0, 4, 8, 12));
  return bits <= 0 ? (uint4)0 : (uint4)UINT_MAX >> as_uint4(32 - min(bits, (int4)32));
}

// A span, and for each of its values the neighbour on either side.
typedef struct {
  uint4 left, centre, right;
} SpanTriple;

// There is no branch in this, so a work-item's loads from several rows can all be under way at once.
CLKIT_INLINE SpanTriple clkit_load_triple(global const uchar* picture, PictureLayout layout, int x, int y) {
  global const uchar* row = picture + clkit_row_start(layout, y);
  const uint4 centre = clkit_load_span(picture, layout, x, y);
  const uint word_before = *(global const uint*)(row + max(x - 4, 0));
  const uint word_after = *(global const uint*)(row + min(x + CLKIT_SPAN, layout.pitch - 4));

  const uint4 left = convert_uint4(upsample(centre, (uint4)(word_before, centre.xyz)) >> (32 - 8 * CHANNELS));
  const uint4 right = convert_uint4(upsample((uint4)(centre.yzw, word_after), centre) >> 8 * CHANNELS);

  // A pixel at the edge is its own neighbour.
  const uint4 lacks_left = clkit_first_values(CHANNELS - x);
  const uint4 has_right = clkit_first_values(layout.row_size - CHANNELS - x);
  return (SpanTriple){(centre & lacks_left) | (left & ~lacks_left), centre,
                      (right & has_right) | (centre & ~has_right)};
}
