// Copies from global to local memory that pass no register and do not hold up the work-item.
// Ampere and later: CLKIT_NVIDIA_SM >= 80.
//
//     clkit_cp_async(to, from, 16);  // as many as you like
//     clkit_cp_async_commit();
//     CLKIT_CP_ASYNC_WAIT(0);
//     barrier(CLK_LOCAL_MEM_FENCE);  // before reading what other work-items copied
#pragma once

#include <clkit/cl/nvidia/local_address.h>

#if CLKIT_NVIDIA_SM >= 80

/// Writes 16 bytes: the first `bytes` of them from `from`, and then zeros. Both addresses are
/// multiples of 16.
CLKIT_INLINE void clkit_cp_async(local void* to, global const void* from, uint bytes) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(clkit_local_address(to)), "l"(from),
                   "r"(bytes)
                   : "memory");
}

/// Makes a batch of the work-item's copies since the last commit.
CLKIT_INLINE void clkit_cp_async_commit(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all of the work-item's batches but the latest `pending`, which is a constant.
#define CLKIT_CP_ASYNC_WAIT(pending) __asm__ volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

#endif
