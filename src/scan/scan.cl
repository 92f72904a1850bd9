// Exclusive prefix sums within each group's block, in three ways. Each kernel also leaves the block's
// total. `out` may be `in`, and GROUP is a power of two.
// Example defines: GROUP=256 RUN=7

#define CLKIT_GROUP_SIZE GROUP
#include <clkit/cl/collectives.h>

// Hillis and Steele: in each round, every element adds the one twice as far back as before.
kernel CLKIT_GROUP(GROUP, 1) void scan_doubling(global const uint* in, ulong n, global uint* out,
                                                global uint* totals) {
  local uint sums[GROUP];
  const size_t id = get_local_id(0), i = get_global_id(0);
  const uint value = i < n ? in[i] : 0;
  uint sum = value;
  for (uint distance = 1; distance < GROUP; distance *= 2) {
    sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= distance) sum += sums[id - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) out[i] = sum - value;
  if (id == GROUP - 1) totals[get_group_id(0)] = sum;
}

// The two ends of the remaining kernels: the block goes to local memory and back, with neighbouring
// work-items at neighbouring addresses.
CLKIT_INLINE void load_block(local uint* block, uint length, global const uint* in, ulong n) {
  const size_t start = get_group_id(0) * length;
  for (uint i = get_local_id(0); i < length; i += GROUP) block[i] = start + i < n ? in[start + i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE void store_block(local const uint* block, uint length, global uint* out, ulong n) {
  const size_t start = get_group_id(0) * length;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < length && start + i < n; i += GROUP) out[start + i] = block[i];
}

// Blelloch: sums go up a tree and prefixes come down it, with two additions for each element.
kernel CLKIT_GROUP(GROUP, 1) void scan_tree(global const uint* in, ulong n, global uint* out,
                                            global uint* totals) {
  local uint tree[2 * GROUP];
  const uint id = get_local_id(0);
  load_block(tree, 2 * GROUP, in, n);

  for (uint span = 1; span <= GROUP; span *= 2) {
    const uint right = 2 * span * (id + 1) - 1;
    if (right < 2 * GROUP) tree[right] += tree[right - span];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) {
    totals[get_group_id(0)] = tree[2 * GROUP - 1];
    tree[2 * GROUP - 1] = 0;
  }
  for (uint span = GROUP; span > 0; span /= 2) {
    const uint right = 2 * span * (id + 1) - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (right < 2 * GROUP) {
      const uint left_sum = tree[right - span];
      tree[right - span] = tree[right];
      tree[right] += left_sum;
    }
  }
  store_block(tree, 2 * GROUP, out, n);
}

// Each work-item scans a run of its own, and the group scans only the runs' totals. RUN is odd, so
// that the runs start in different banks of local memory.
kernel CLKIT_GROUP(GROUP, 1) void scan_runs(global const uint* in, ulong n, global uint* out,
                                            global uint* totals) {
  local uint block[RUN * GROUP];
  CLKIT_GROUP_SCRATCH(scratch);
  local uint* run = block + RUN * get_local_id(0);
  load_block(block, RUN * GROUP, in, n);

  uint sum = 0, total;
  for (uint i = 0; i < RUN; ++i) sum += run[i];
  sum = clkit_group_scan_sum(sum, &total, scratch);
  for (uint i = 0; i < RUN; ++i) {
    const uint value = run[i];
    run[i] = sum;
    sum += value;
  }
  if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
  store_block(block, RUN * GROUP, out, n);
}

// Once the totals have been scanned too, each is what its block lacks.
kernel CLKIT_GROUP(GROUP, 1) void add_carries(global uint* out, ulong n, uint length,
                                              global const uint* carries) {
  const size_t start = get_group_id(0) * length;
  const uint carry = carries[get_group_id(0)];
  for (uint i = get_local_id(0); i < length && start + i < n; i += GROUP) out[start + i] += carry;
}
