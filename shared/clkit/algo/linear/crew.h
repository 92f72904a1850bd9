// A crew is the groups that work on one matrix. Each keeps vectors of its own, and all make the same calls
// with the same numbers. They divide only the work that reads the whole matrix. Unless SHARED, a group is
// alone.
#pragma once

#include <clkit/algo/linear/exchange.h>

// What the host sets aside for a crew, in vectors.
#define EXCHANGED_VECTORS 192

typedef struct {
  size_t matrix;
  uint member, size;
  volatile global Bits* places;  // the first that are still unused
} Crew;

CLKIT_INLINE Crew crew_of_one(size_t matrix) { return (Crew){matrix, 0, 1, 0}; }

CLKIT_INLINE Crew join_crew(uint size, uint n, global uint* exchange, local uint* scratch) {
  const uint group = own_group(exchange, scratch);
#if SHARED
  global Bits* places = (global Bits*)(exchange + COUNTER_BYTES / 4);
  return (Crew){group / size, group % size, size, places + (size_t)(group / size) * EXCHANGED_VECTORS * n};
#else
  (void)size, (void)n;
  return crew_of_one(group);
#endif
}

CLKIT_INLINE bool leads(const Crew* crew) { return crew->member == 0 && clkit_local_id() == 0; }

// The part of a vector that falls to this group.
CLKIT_INLINE uint share_start(const Crew* crew, uint n) { return (ulong)n * crew->member / crew->size; }
CLKIT_INLINE uint share_end(const Crew* crew, uint n) { return (ulong)n * (crew->member + 1) / crew->size; }
#define FOR_SHARE(i, crew, n) FOR_OWN(i, share_start(crew, n), share_end(crew, n))

#if SHARED
// Waits for the next `size` numbers that the crew publishes.
CLKIT_INLINE void collect(Crew* crew, global T* x, uint size) {
  synchronize();
  FOR_OWN(i, 0, size) x[i] = awaited(crew->places + i);
  crew->places += size;
  synchronize();
}

// From each group's share of `count` vectors, gives all of them the whole.
CLKIT_INLINE void pool_shares(Crew* crew, global T* x, uint n, uint count) {
  synchronize();
  for (uint v = 0; v < count; ++v) FOR_SHARE(i, crew, n) publish(crew->places + v * n + i, x[v * n + i]);
  collect(crew, x, count * n);
}
#else
#define pool_shares(crew, x, n, count)
#endif
