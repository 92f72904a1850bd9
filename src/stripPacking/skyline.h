// The upper outline of the parts placed so far: level segments, from left to right.
#pragma once

// A work-item's array starts at FIRST, and its elements are STRIDE apart. On a GPU they are interleaved
// with its neighbours', so that neighbours read together; on a CPU each has its own stretch of cache.
#if CLKIT_CPU
#define STRIDE 1
#define FIRST(item, length) ((item) * (length))
#else
#define STRIDE ((int)get_global_size(0))
#define FIRST(item, length) ((void)(length), (item))
#endif

typedef struct {
  global int2* starts;  // each segment's left end; one more marks the right edge of the strip
  int count;
  int lowest;
} Skyline;

// The lowest segment, and how far the outline rises at each end of it.
typedef struct {
  int x, y, width;
  int left, right;
  int room;  // up to the ceiling, which is also the height of the strip's edges
} Gap;

CLKIT_INLINE global int2* segment(const Skyline* skyline, int index) {
  return skyline->starts + index * STRIDE;
}

CLKIT_INLINE Skyline flat_skyline(global int2* storage, int width) {
  const Skyline skyline = {storage, 1, 0};
  *segment(&skyline, 0) = (int2)(0, 0);
  *segment(&skyline, 1) = (int2)(width, 0);
  return skyline;
}

CLKIT_INLINE Gap lowest_gap(const Skyline* skyline, int ceiling) {
  const int index = skyline->lowest;
  const int2 start = *segment(skyline, index), next = *segment(skyline, index + 1);
  const int left = index > 0 ? segment(skyline, index - 1)->y : ceiling;
  const int right = index + 1 < skyline->count ? next.y : ceiling;
  const Gap gap = {start.x, start.y, next.x - start.x, left - start.y, right - start.y, ceiling - start.y};
  return gap;
}

// Joins neighbours of equal height, and finds the lowest.
CLKIT_INLINE void tidy(Skyline* skyline) {
  int kept = 0, previous = -1, least = INT_MAX;
  for (int index = 0; index < skyline->count; ++index) {
    const int2 start = *segment(skyline, index);
    if (start.y == previous) continue;
    if (start.y < least) skyline->lowest = kept;
    if (kept != index) *segment(skyline, kept) = start;
    least = min(least, start.y);
    previous = start.y;
    ++kept;
  }
  if (kept != skyline->count) *segment(skyline, kept) = *segment(skyline, skyline->count);
  skyline->count = kept;
}

// Raises `width` cells at one end of the gap.
CLKIT_INLINE void raise_gap(Skyline* skyline, Gap gap, int width, int height, bool at_left) {
  const int index = skyline->lowest, top = gap.y + height;
  if (width < gap.width) {
    for (int moved = skyline->count++; moved > index; --moved)
      *segment(skyline, moved + 1) = *segment(skyline, moved);
    *segment(skyline, index + 1) =
        at_left ? (int2)(gap.x + width, gap.y) : (int2)(gap.x + gap.width - width, top);
  }
  if (at_left || width == gap.width) *segment(skyline, index) = (int2)(gap.x, top);
  tidy(skyline);
}
