// The back end of sub_group.h that needs nothing of the device: values pass through a slot of the
// scratch for each work-item, between barriers.
#pragma once

// A scan of 256 work-items then reads 16 slots for its lanes and 16 for its sub-groups.
#define CLKIT_WIDEST_SUB_GROUP 16
#define CLKIT_SCRATCH_SLOTS CLKIT_MOST_ITEMS

#include <clkit/cl/sub_group/consecutive.h>

CLKIT_INLINE uint clkit_word_of_lane(uint word, uint lane, local uint* scratch) {
  scratch[clkit_local_id()] = word;
  clkit_group_barrier();
  word = scratch[clkit_local_id() - clkit_sub_group_lane() + lane];
  clkit_group_barrier();
  return word;
}

CLKIT_INLINE uint clkit_word_before(uint word, uint distance, local uint* scratch) {
  const uint lane = clkit_sub_group_lane();
  return clkit_word_of_lane(word, lane >= distance ? lane - distance : lane, scratch);
}

CLKIT_INLINE ulong clkit_sub_group_ballot(bool condition, local uint* scratch) {
  scratch[clkit_local_id()] = (uint)condition << clkit_sub_group_lane();
  clkit_group_barrier();
  uint lanes = 0;
  for (uint lane = 0; lane < clkit_sub_group_size(); ++lane)
    lanes |= scratch[clkit_local_id() - clkit_sub_group_lane() + lane];
  clkit_group_barrier();
  return lanes;
}
