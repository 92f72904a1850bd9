// Example defines: T=float CLKIT_LANES=4 CLKIT_ITEMS=2 STAGED=256
// Example defines: CLKIT_NVIDIA_SM=90 T=double CLKIT_LANES=1 CLKIT_ITEMS=3 STAGED=256

#include <clkit/cl/atomics.h>
#include <clkit/cl/tiles.h>

// totals has a sum, a minimum and a maximum made in global memory, and then three made through local memory.
kernel void gather_totals(global const T* in, global T* totals, global T* tickets) {
  local T own[3];
  if (get_local_id(0) == 0) own[0] = own[1] = own[2] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const T value = in[get_global_id(0)];
  clkit_atomic_add(totals, value);
  clkit_atomic_min(totals + 1, value);
  clkit_atomic_max(totals + 2, value);
  clkit_atomic_add(own, value);
  clkit_atomic_min(own + 1, value);
  clkit_atomic_max(own + 2, value);
  tickets[1 + get_global_id(0)] = clkit_atomic_add(tickets, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  clkit_atomic_add(totals + 3, own[0]);
  clkit_atomic_min(totals + 4, own[1]);
  clkit_atomic_max(totals + 5, own[2]);
}

// Each row of the group takes the next tile of the n values that start at `offset`.
kernel void sort_tiles(global const T* in, uint offset, uint n, global T* sorted, global uint* places,
                       global T* totals) {
  local T staged[STAGED];
  const uint start = get_local_id(1) * clkit_tile_size(), count = n - min(start, n);
  CLKIT_WIDEN(T) values[CLKIT_ITEMS];
  uintn ranks[CLKIT_ITEMS];
  clkit_load_tile(values, in + offset + start, count, 1);
  CLKIT_FOR_ITEMS(i) {
    clkit_atomic_add(totals, clkit_sum_lanes(values[i]));
    clkit_atomic_min(totals + 1, clkit_min_lanes(values[i]));
    clkit_atomic_max(totals + 2, clkit_max_lanes(values[i]));
  }
  clkit_rank_tile(values, ranks, count, staged + start);
  clkit_store_tile(ranks, places + start, count);
  clkit_sort_tile(values, count, staged + start);
  clkit_store_tile(values, sorted + offset + start, count);
}
