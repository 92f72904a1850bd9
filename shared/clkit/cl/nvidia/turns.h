// The groups of one launch take turns, so that a later step can read what all the groups of an earlier one
// have written. Where all its groups run at once, that is quicker than another launch. Only for devices with
// Traits::groups_may_wait.
//
// `progress` holds 16 uints, which must be 0 at the launch, and are 0 again after it.
#pragma once

// Each count has a sector of the cache to itself.
enum { CLKIT_TURNS_TAKEN = 0, CLKIT_TURNS_ENDED = 8 };

/// Numbers the groups in the order in which they start, so that none waits for one that cannot run yet.
/// `ticket` is free again after the next barrier.
CLKIT_INLINE uint clkit_take_turn(global uint* progress, local uint* ticket) {
  if (get_local_id(0) == 0) {
    uint taken;
    __asm__ volatile("atom.global.inc.u32 %0, [%1], %2;"
                     : "=r"(taken)
                     : "l"(progress + CLKIT_TURNS_TAKEN), "r"((uint)get_num_groups(0) - 1));
    *ticket = taken;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *ticket;
}

/// A group waits for the turns of all the steps before its own. It then sees what they wrote.
CLKIT_INLINE void clkit_wait_for_turns(global uint* progress, uint count) {
  for (uint ended = 0; get_local_id(0) == 0 && ended < count;) {
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                     : "=r"(ended)
                     : "l"(progress + CLKIT_TURNS_ENDED)
                     : "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/// Every group must end its turn. One of the last step has nothing to publish.
CLKIT_INLINE void clkit_end_turn(global uint* progress, bool publishes) {
  if (publishes) barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  if (publishes) __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
  __asm__ volatile("red.relaxed.gpu.global.inc.u32 [%0], %1;" ::"l"(progress + CLKIT_TURNS_ENDED),
                   "r"((uint)get_num_groups(0) - 1)
                   : "memory");
}
