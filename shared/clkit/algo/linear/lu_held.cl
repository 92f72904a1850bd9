// LU of a panel of up to WIDTH columns. A work-item holds ROWS rows in its registers. No row moves before the
// end: its work-item only notes the place that the swaps give it. A step moves each element down a register,
// and the first to the end, so that the loop needs no register index.
//
// A panel with more rows is SHARED among groups, which agree on each pivot through global memory.
// Interface: 1
// Example defines: T=float GROUP=64 ROWS=1 WIDTH=32 SHARED=0
// Example defines: CLKIT_NVIDIA_SM=90 T=double GROUP=256 ROWS=1 WIDTH=64 SHARED=1

#include <clkit/algo/linear/exchange.h>

#define TEAM 32
#define FEW (1024 / GROUP)
#define TEAMS (GROUP / TEAM)

#if GROUP < WIDTH || WIDTH % TEAM != 0
#error "whole teams must cover the panel's columns"
#endif

typedef struct __attribute__((aligned(16))) {
  T elements[WIDTH];
} Row;

CLKIT_INLINE ulong team_best(ulong key, local uint* scratch) {
#if CLKIT_NVIDIA_SM >= 80
  const uint high = largest_key(key >> 32, TEAM, scratch);
  return upsample(high, largest_key(key >> 32 == high ? key : 0, TEAM, scratch));
#else
  return clkit_team_max(key, TEAM, scratch);
#endif
}

// What a group offers in one step.
typedef struct {
  ulong key, unused[3];
  Bits row[WIDTH];
} Offer;

// A few offers are all fetched whole, which saves a trip to memory.
CLKIT_INLINE void take_best_of_few(ulong* key, T* element, volatile global Offer* offers, uint groups) {
  ulong keys[FEW];
  Bits elements[FEW];
  bool waits;
  do {
    waits = false;
    FOR_EACH(group, FEW) {
      volatile global Offer* offer = offers + min(group, groups - 1);
      keys[group] = offer->key, elements[group] = offer->row[clkit_local_id()];
      waits |= keys[group] == ULONG_MAX || elements[group] == PENDING;
    }
  } while (waits);
  FOR_EACH(group, FEW) if (keys[group] > *key)* key = keys[group], *element = number_of(elements[group]);
}

// Replaces this group's key, and its row's element in this work-item's column, by those of the best offer.
CLKIT_INLINE void agree(ulong* key, T* element, volatile global Offer* offers, uint own, uint groups,
                        local uint* scratch) {
  const uint id = clkit_local_id();
  if (id == 0) offers[own].key = *key;
  publish(&offers[own].row[id], *element);
  if (groups <= FEW) return take_best_of_few(key, element, offers, groups);
  ulong best = 0;
  uint winner = 0;
  for (uint group = id % TEAM; group < groups; group += TEAM) {
    ulong other;
    do other = offers[group].key;
    while (other == ULONG_MAX);
    if (other > best) best = other, winner = group;
  }
  *key = team_best(best, scratch);
  winner = team_best(best == *key ? winner : 0, scratch);
  *element = awaited(offers[winner].row + id);
}

// `exchange` has an Offer for each step of each group.
kernel CLKIT_GROUP(GROUP, 1) void factor_panel(global T* a, Steps of_a, uint n, uint left, uint width,
                                               uint groups_each, global uint* pivots, global uint* exchange) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Row best_rows[TEAMS], pivot_row;
  local ulong best_keys[TEAMS];
  local uint pivot_place;
  const uint group = own_group(exchange, scratch), id = clkit_local_id(), rows = n - left;
  const uint own = group % groups_each;
  const size_t matrix = group / groups_each;
  a += place_of(of_a, matrix, left, left);

  T held[ROWS][WIDTH];
  uint places[ROWS];
  FOR_EACH(h, ROWS) {
    places[h] = (own * ROWS + h) * GROUP + id;
    FOR_EACH(j, WIDTH) held[h][j] = places[h] < rows && j < width ? a[j * of_a.column + places[h]] : 0;
  }

#pragma unroll 1
  for (uint k = 0; k < width; ++k) {
    ulong keys[ROWS], key = 0;
    FOR_EACH(h, ROWS) {
      keys[h] = places[h] >= k && places[h] < rows ? upsample(magnitude_key(held[h][0]), ~places[h]) : 0;
      key = max(key, keys[h]);
    }
    key = team_best(key, scratch);
    if (id % TEAM == 0) best_keys[id / TEAM] = key;
    FOR_EACH(h, ROWS) {
      if (keys[h] == key && key != 0) FOR_EACH(j, WIDTH) best_rows[id / TEAM].elements[j] = held[h][j];
    }
    clkit_group_barrier();

    if (id < WIDTH) {
      uint team = 0;
      key = 0;
      FOR_EACH(other, TEAMS) if (best_keys[other] > key) key = best_keys[other], team = other;
      T element = key == 0 ? 0 : best_rows[team].elements[id];
#if SHARED
      global Offer* offers =
          (global Offer*)(exchange + COUNTER_BYTES / 4) + (matrix * width + k) * groups_each;
      agree(&key, &element, offers, own, groups_each, scratch);
#endif
      pivot_row.elements[id] = id < WIDTH - k ? element : 0;  // the others belong to L
      if (id == 0) pivot_place = ~(uint)key;
      if (id == 0 && own == 0) pivots[matrix * n + left + k] = left + ~(uint)key;
    }
    clkit_group_barrier();

    const T pivot = pivot_row.elements[0] == 0 ? 1 : pivot_row.elements[0];
    FOR_EACH(h, ROWS) {
      places[h] = places[h] == pivot_place ? k : places[h] == k ? pivot_place : places[h];
      const T first = held[h][0], factor = places[h] > k ? first / pivot : 0;
      FOR_EACH(j, WIDTH - 1) held[h][j] = held[h][j + 1] - factor * pivot_row.elements[j + 1];
      held[h][WIDTH - 1] = places[h] > k ? factor : first;
    }
  }

  synchronize();
  FOR_EACH(h, ROWS) FOR_EACH(j, WIDTH) {
    const uint column = (j + width) % WIDTH;
    if (places[h] < rows && column < width) a[column * of_a.column + places[h]] = held[h][j];
  }
}
