// Six ways to add up an array. Each adds its partial sums to *total, which starts at 0.
// GROUP is a power of two, and the last three take EACH values for each work-item.
// Example defines: GROUP=256 EACH=64

#define CLKIT_GROUP_SIZE GROUP
#include <clkit/cl/collectives.h>

// Every work-item queues for the same address.
kernel void sum_atomic(global const uint* in, ulong n, global uint* total) {
  const size_t i = get_global_id(0);
  if (i < n) atomic_add(total, in[i]);
}

// A tree in local memory, so one atomic for each group. The work-items that still add lie ever further
// apart, and keep every warp busy with a few lanes.
kernel CLKIT_GROUP(GROUP, 1) void sum_interleaved(global const uint* in, ulong n, global uint* total) {
  local uint sums[GROUP];
  const uint id = get_local_id(0);
  sums[id] = get_global_id(0) < n ? in[get_global_id(0)] : 0;
  for (uint distance = 1; distance < GROUP; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % (2 * distance) == 0) sums[id] += sums[id + distance];
  }
  if (id == 0) atomic_add(total, sums[0]);
}

// The same tree, folded so that the work-items that still add are neighbours, and whole warps fall idle.
CLKIT_INLINE void add_by_halving(uint value, local uint* sums, global uint* total) {
  const uint id = get_local_id(0);
  sums[id] = value;
  for (uint active = GROUP / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) sums[id] += sums[id + active];
  }
  if (id == 0) atomic_add(total, sums[0]);
}

kernel CLKIT_GROUP(GROUP, 1) void sum_sequential(global const uint* in, ulong n, global uint* total) {
  local uint sums[GROUP];
  add_by_halving(get_global_id(0) < n ? in[get_global_id(0)] : 0, sums, total);
}

// Most additions move out of the tree and into a register, where they need no barrier.
kernel CLKIT_GROUP(GROUP, 1) void sum_coarsened(global const uint* in, ulong n, global uint* total) {
  local uint sums[GROUP];
  uint sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  add_by_halving(sum, sums, total);
}

// 16-byte loads, and the library's group reduction, which on NVIDIA shuffles between registers.
kernel CLKIT_GROUP(GROUP, 1) void sum_vectors(global const uint* in, ulong n, global uint* total) {
  CLKIT_GROUP_SCRATCH(scratch);
  uint4 sums = 0;
  for (size_t i = get_global_id(0); i < n / 4; i += get_global_size(0)) sums += ((global const uint4*)in)[i];
  if (get_global_id(0) < n % 4) sums.x += in[n - 1 - get_global_id(0)];

  const uint sum = clkit_group_sum(sums.x + sums.y + sums.z + sums.w, scratch);
  if (get_local_id(0) == 0) atomic_add(total, sum);
}

// For a CPU: one work-item takes a whole group's share, and reads it from end to end.
kernel void sum_contiguous(global const uint* in, ulong n, global uint* total) {
  const size_t start = get_global_id(0) * GROUP * EACH, end = min(start + GROUP * EACH, (size_t)n);
  uint sum = 0;
  for (size_t i = start; i < end; ++i) sum += in[i];
  atomic_add(total, sum);
}
