// The back end of sub_group.h for NVIDIA, where a sub-group is a warp. The scratch holds only the
// warps' totals.
#pragma once

#include <clkit/cl/nvidia/warp.h>

#define CLKIT_WIDEST_SUB_GROUP CLKIT_WARP
#define CLKIT_SCRATCH_SLOTS ((CLKIT_MOST_ITEMS - 1) / CLKIT_WARP + 1)

#include <clkit/cl/sub_group/consecutive.h>

CLKIT_INLINE uint clkit_word_of_lane(uint word, uint lane, local uint* scratch) {
  (void)scratch;
  return clkit_shuffle_word(word, lane);
}

CLKIT_INLINE uint clkit_word_before(uint word, uint distance, local uint* scratch) {
  (void)scratch;
  return clkit_shuffle_word_up(word, distance);
}

CLKIT_INLINE ulong clkit_sub_group_ballot(bool condition, local uint* scratch) {
  (void)scratch;
  return clkit_ballot(condition);
}
