// A barrier that lives in a `local ulong`, at which arriving and waiting are separate steps.
// Hopper and later: CLKIT_NVIDIA_SM >= 90.
//
// A phase ends when all arrivals have been made and all expected bytes have landed. The next phase
// then starts by itself.
#pragma once

#include <clkit/cl/nvidia/local_address.h>

#if CLKIT_NVIDIA_SM >= 90

/// A wait of more cycles than this, about 20 seconds, is a deadlock. It fails the kernel, and leaves
/// the card usable.
#ifndef CLKIT_MBARRIER_PATIENCE
#define CLKIT_MBARRIER_PATIENCE (1L << 35)
#endif

/// One work-item calls this, and the group then meets at a barrier().
CLKIT_INLINE void clkit_mbarrier_init(local ulong* mbarrier, uint arrivals) {
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.proxy.async.shared::cta;" ::"r"(
                       clkit_local_address(mbarrier)),
                   "r"(arrivals)
                   : "memory");
}

CLKIT_INLINE void clkit_mbarrier_arrive(local ulong* mbarrier) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(clkit_local_address(mbarrier))
                   : "memory");
}

/// Arrives, and makes the phase wait for this many bytes from clkit_tma_load().
CLKIT_INLINE void clkit_mbarrier_expect(local ulong* mbarrier, uint bytes) {
  __asm__ volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(clkit_local_address(mbarrier)),
      "r"(bytes)
      : "memory");
}

/// Waits for the end of phase 0, 1, 2 and so on. Only the lowest bit of `phase` counts, so do not
/// fall two phases behind. Phase -1 has ended from the start.
CLKIT_INLINE void clkit_mbarrier_wait(local ulong* mbarrier, uint phase) {
  __asm__ volatile(
      "{ .reg .pred ended, patient; .reg .s64 deadline, now;\n"
      "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
      "  @ended bra DONE;\n"
      "  mov.u64 now, %%clock64;\n"
      "  add.s64 deadline, now, %2;\n"
      "AGAIN:\n"
      "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
      "  @ended bra DONE;\n"
      "  mov.u64 now, %%clock64;\n"
      "  setp.lt.s64 patient, now, deadline;\n"
      "  @patient bra AGAIN;\n"
      "  trap;\n"
      "DONE: }" ::"r"(clkit_local_address(mbarrier)),
      "r"(phase & 1), "n"(CLKIT_MBARRIER_PATIENCE)
      : "memory");
}

#endif
