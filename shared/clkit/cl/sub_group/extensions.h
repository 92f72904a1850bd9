// The back end of sub_group.h for cl_khr_subgroup_shuffle and cl_intel_subgroups. The compiler chooses
// the width.
#pragma once

#define CLKIT_WIDEST_SUB_GROUP 64
#define CLKIT_SCRATCH_SLOTS CLKIT_MOST_ITEMS

#if CLKIT_SUB_GROUPS == CLKIT_KHRONOS && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// Rounded up, since a driver may report the size of a group that is less than one sub-group.
CLKIT_INLINE uint clkit_sub_group_width(void) { return 1u << (32 - clz(get_max_sub_group_size() - 1)); }
CLKIT_INLINE uint clkit_sub_group_size(void) { return get_sub_group_size(); }
CLKIT_INLINE uint clkit_sub_group_count(void) { return get_num_sub_groups(); }
CLKIT_INLINE uint clkit_sub_group_id(void) { return get_sub_group_id(); }
CLKIT_INLINE uint clkit_sub_group_lane(void) { return get_sub_group_local_id(); }

CLKIT_INLINE uint clkit_word_of_lane(uint word, uint lane, local uint* scratch) {
  (void)scratch;
#if CLKIT_SUB_GROUPS == CLKIT_INTEL
  return intel_sub_group_shuffle(word, lane);
#else
  return sub_group_shuffle(word, lane);
#endif
}

CLKIT_INLINE uint clkit_word_before(uint word, uint distance, local uint* scratch) {
  const uint lane = clkit_sub_group_lane();
  return clkit_word_of_lane(word, lane >= distance ? lane - distance : lane, scratch);
}

// As a sum, which both extensions have.
CLKIT_INLINE ulong clkit_sub_group_ballot(bool condition, local uint* scratch) {
  (void)scratch;
  return sub_group_reduce_add((ulong)condition << clkit_sub_group_lane());
}
