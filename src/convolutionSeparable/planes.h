#pragma once

#define TAPS (2 * RADIUS + 1)

// The last dimension of each range is the plane. Past an edge lies the nearest value.
CLKIT_INLINE size_t index_of(int x, int y, int2 size) {
  return (get_global_id(2) * size.y + clamp(y, 0, size.y - 1)) * size.x + clamp(x, 0, size.x - 1);
}
