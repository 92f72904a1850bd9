// Sub-groups: the work-items that exchange values most cheaply, such as NVIDIA's warps. One interface
// has three back ends, in nvidia/sub_group.h, sub_group/extensions.h and sub_group/local_memory.h.
//
// To be right on all three, every work-item of the GROUP must make each call that takes `scratch`.
//
//     uint  clkit_sub_group_width()        the work-items of a full sub-group: a power of two, up to 64
//     uint  clkit_sub_group_size()         of this one; a group's last may be short
//     uint  clkit_sub_group_count()
//     uint  clkit_sub_group_id()
//     uint  clkit_sub_group_lane()         this work-item's place in it
//     ulong clkit_sub_group_ballot(condition, scratch)             a bit for each lane
//     bool  clkit_sub_group_any(condition, scratch)                and _all
//     T     clkit_sub_group_shuffle(value, lane, scratch)          the value of a lane that exists
//     T     clkit_sub_group_shuffle_up(value, distance, scratch)   its own, if no lane is that far before
//     T     clkit_sub_group_shuffle_down(value, distance, scratch) the same, after
//     T     clkit_sub_group_shuffle_xor(value, mask, scratch)      the same, for lane ^ mask
//     T     clkit_group_broadcast(value, work_item, scratch)
//
// Two optional macros, defined before the #include or by the host:
//
//     CLKIT_GROUP_SIZE     the work-items of every group. It shrinks the scratch; with 1, no barrier is left.
//     CLKIT_SCRATCH_BYTES  the size of the largest type that travels, if that is more than 8
#pragma once

#include <clkit/cl/numbers.h>

#ifndef CLKIT_SCRATCH_BYTES
#define CLKIT_SCRATCH_BYTES 8
#endif

#ifdef CLKIT_GROUP_SIZE
#define CLKIT_MOST_ITEMS CLKIT_GROUP_SIZE
#elif defined(CLKIT_LARGEST_GROUP)
#define CLKIT_MOST_ITEMS CLKIT_LARGEST_GROUP
#else
#define CLKIT_MOST_ITEMS 1024
#endif

/// Declares the local memory that the calls share, at the top of a kernel. It is free again after each.
#define CLKIT_GROUP_SCRATCH(name) local uint name[CLKIT_SCRATCH_SLOTS * ((CLKIT_SCRATCH_BYTES + 3) / 4)]

/// These two count a group of two or three dimensions as one row, with x fastest.
CLKIT_INLINE uint clkit_group_size(void) {
#ifdef CLKIT_GROUP_SIZE
  return CLKIT_GROUP_SIZE;
#else
  return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
#endif
}

CLKIT_INLINE uint clkit_local_id(void) {
  const uint row = (uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1);
  return CLKIT_MOST_ITEMS == 1 ? 0 : row * (uint)get_local_size(0) + (uint)get_local_id(0);
}

CLKIT_INLINE void clkit_group_barrier(void) {
#if CLKIT_MOST_ITEMS > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#define CLKIT_LOCAL_MEMORY 1
#define CLKIT_PTX 2
#define CLKIT_KHRONOS 3
#define CLKIT_INTEL 4

// The host names an extension where the device has one that suits.
#if CLKIT_MOST_ITEMS == 1 || !defined(CLKIT_SUB_GROUPS)
#undef CLKIT_SUB_GROUPS
#define CLKIT_SUB_GROUPS (CLKIT_NVIDIA_SM > 0 && CLKIT_MOST_ITEMS > 1 ? CLKIT_PTX : CLKIT_LOCAL_MEMORY)
#endif

#if CLKIT_SUB_GROUPS == CLKIT_PTX
#include <clkit/cl/nvidia/sub_group.h>
#elif CLKIT_SUB_GROUPS == CLKIT_LOCAL_MEMORY
#include <clkit/cl/sub_group/local_memory.h>
#else
#include <clkit/cl/sub_group/extensions.h>
#endif

CLKIT_INLINE bool clkit_sub_group_any(bool condition, local uint* scratch) {
  return clkit_sub_group_ballot(condition, scratch) != 0;
}

CLKIT_INLINE bool clkit_sub_group_all(bool condition, local uint* scratch) {
  return clkit_sub_group_ballot(!condition, scratch) == 0;
}

CLKIT_INLINE uint clkit_lane_or_own(uint lane) {
  return lane < clkit_sub_group_size() ? lane : clkit_sub_group_lane();
}

/// Lets a vector type or a struct of your own travel as the number types do. Any other is a compile error.
#define CLKIT_DEFINE_TYPE(T)                                                                              \
  _Static_assert(sizeof(T) <= CLKIT_SCRATCH_BYTES, "define CLKIT_SCRATCH_BYTES as this type's size");     \
  CLKIT_GENERIC void clkit_write_slot(T value, uint slot, local uint* scratch) {                          \
    CLKIT_WORDS_OF(T) parts = {{0}};                                                                      \
    parts.value = value;                                                                                  \
    CLKIT_UNROLL for (uint i = 0; i < CLKIT_WORD_COUNT(T); ++i) {                                         \
      scratch[slot * CLKIT_WORD_COUNT(T) + i] = parts.words[i];                                           \
    }                                                                                                     \
  }                                                                                                       \
  CLKIT_GENERIC void clkit_read_slot(T* value, uint slot, local const uint* scratch) {                    \
    CLKIT_WORDS_OF(T) parts;                                                                              \
    CLKIT_UNROLL for (uint i = 0; i < CLKIT_WORD_COUNT(T); ++i) {                                         \
      parts.words[i] = scratch[slot * CLKIT_WORD_COUNT(T) + i];                                           \
    }                                                                                                     \
    *value = parts.value;                                                                                 \
  }                                                                                                       \
  CLKIT_GENERIC T clkit_sub_group_shuffle(T value, uint lane, local uint* scratch) {                      \
    CLKIT_MOVE_WORDS(T, value, clkit_word_of_lane(word, lane, scratch));                                  \
  }                                                                                                       \
  CLKIT_GENERIC T clkit_sub_group_shuffle_up(T value, uint distance, local uint* scratch) {               \
    CLKIT_MOVE_WORDS(T, value, clkit_word_before(word, distance, scratch));                               \
  }                                                                                                       \
  CLKIT_GENERIC T clkit_sub_group_shuffle_down(T value, uint distance, local uint* scratch) {             \
    return clkit_sub_group_shuffle(value, clkit_lane_or_own(clkit_sub_group_lane() + distance), scratch); \
  }                                                                                                       \
  CLKIT_GENERIC T clkit_sub_group_shuffle_xor(T value, uint mask, local uint* scratch) {                  \
    return clkit_sub_group_shuffle(value, clkit_lane_or_own(clkit_sub_group_lane() ^ mask), scratch);     \
  }                                                                                                       \
  CLKIT_GENERIC T clkit_group_broadcast(T value, uint work_item, local uint* scratch) {                   \
    if (clkit_local_id() == work_item) clkit_write_slot(value, 0, scratch);                               \
    clkit_group_barrier();                                                                                \
    clkit_read_slot(&value, 0, scratch);                                                                  \
    clkit_group_barrier();                                                                                \
    return value;                                                                                         \
  }

#define CLKIT_DEFINE_NUMBER_TYPE(T, lowest, highest) CLKIT_DEFINE_TYPE(T)
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_NUMBER_TYPE)
