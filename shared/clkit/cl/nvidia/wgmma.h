// Tensor cores, one warpgroup at a time: sums += a * b, where sums is 64 x n. The product runs in
// the background, and reads a and b straight from local memory. Hopper: CLKIT_NVIDIA_SM == 90.
//
//     float sums[n / 2];
//     CLKIT_WGMMA_FENCE(sums);
//     CLKIT_WGMMA(half, n, sums, clkit_wgmma_operand(a), clkit_wgmma_operand(b), 1, 0, 0);  // and more
//     clkit_wgmma_commit();
//     CLKIT_WGMMA_WAIT(0, sums);
//
// Warp w of the warpgroup holds rows 16w to 16w + 15. Its sums[4j] to sums[4j + 3] are columns 8j
// to 8j + 7, laid out as in mma.h.
#pragma once

#include <clkit/cl/nvidia/local_address.h>
#include <clkit/cl/nvidia/sm90a.h>

#if CLKIT_NVIDIA_SM == 90

/// Each instruction takes this much of k: 16 of half or bfloat16, or 8 of tf32.
#define CLKIT_WGMMA_K_BYTES 32

/// Describes an operand that lies in swizzled boxes (see tma.h), in one of two ways:
///
///   k along the rows    A row of the box is a row of a, or a column of b. The next instruction's
///                       operand starts 32 bytes further on.
///   k down the rows     For 16-bit types only. Boxes of `box_rows` x 64 follow each other across m
///                       or n. The next instruction's operand starts 16 rows further on.
CLKIT_INLINE ulong clkit_wgmma_operand_in_boxes(local const void* start, ulong box_rows) {
  const ulong next_box = box_rows * 128, next_eight_rows = 8 * 128, swizzle_128_bytes = 1;
  return clkit_local_address(start) / 16 | next_box / 16 << 16 | next_eight_rows / 16 << 32 |
         swizzle_128_bytes << 62;
}

/// The same, with k along the rows or in boxes of 64 x 64.
CLKIT_INLINE ulong clkit_wgmma_operand(local const void* start) {
  return clkit_wgmma_operand_in_boxes(start, 64);
}

/// Starts a product. `type` is half, bfloat16 or tf32, and `n` is 64, 128, 192 or 256. If `add` is 0,
/// the old sums are ignored. The last two are constants: 1 for an operand with k down the rows.
#define CLKIT_WGMMA(type, n, sums, a, b, add, a_k_down, b_k_down)                                         \
  CLKIT_WGMMA_EXPANDED(type, n, sums, add, "%[a0]", CLKIT_WGMMA_ORDER(type, ", %[a_down], %[b_down]"), b, \
                       b_k_down, [a0] "l"(a), [a_down] "n"(a_k_down))

/// The same, but `a` is a uint4 with the warp's 16 rows, laid out as in mma.h. It must keep its value
/// from the fence to the wait.
#define CLKIT_WGMMA_FROM_REGISTERS(type, n, sums, a, b, add, b_k_down)     \
  CLKIT_WGMMA_EXPANDED(type, n, sums, add, "{%[a0], %[a1], %[a2], %[a3]}", \
                       CLKIT_WGMMA_ORDER(type, ", %[b_down]"), b,          \
                       b_k_down, [a0] "r"((a).x), [a1] "r"((a).y), [a2] "r"((a).z), [a3] "r"((a).w))

/// Keeps the compiler from moving a use of the sums across this point.
#define CLKIT_WGMMA_PIN(sums)                                                                \
  _Pragma("unroll") for (uint pinned = 0; pinned < sizeof(sums) / sizeof(float); ++pinned) { \
    __asm__ volatile("" : "+f"((sums)[pinned]));                                             \
  }

/// Comes before the first product into these sums, after any other use of them, and between products
/// of different shapes. `sums` is the array itself, not a pointer.
#define CLKIT_WGMMA_FENCE(sums) \
  do {                          \
    CLKIT_WGMMA_PIN(sums)       \
    clkit_wgmma_fence();        \
  } while (0)

/// Waits for all batches but the latest `pending`, which is a constant. Only then may their operands
/// be overwritten. The sums may be read after a wait for 0.
#define CLKIT_WGMMA_WAIT(pending, sums)                                                          \
  do {                                                                                           \
    __asm__ volatile(CLKIT_SM90A("wgmma.wait_group.sync.aligned %0;")::"n"(pending) : "memory"); \
    if ((pending) == 0) {                                                                        \
      CLKIT_WGMMA_PIN(sums)                                                                      \
    }                                                                                            \
  } while (0)

CLKIT_INLINE void clkit_wgmma_fence(void) {
  __asm__ volatile(CLKIT_SM90A("wgmma.fence.sync.aligned;")::: "memory");
}

/// Makes a batch of the products since the last commit.
CLKIT_INLINE void clkit_wgmma_commit(void) {
  __asm__ volatile(CLKIT_SM90A("wgmma.commit_group.sync.aligned;")::: "memory");
}

// The rest spells the instruction out: it names each of its up to 128 registers.

#define CLKIT_WGMMA_EXPANDED(type, n, sums, add, a_text, order_text, b, b_k_down, ...)                      \
  __asm__ volatile(                                                                                         \
      CLKIT_SM90A("{ .reg .pred keep; setp.ne.b32 keep, %[adds], 0; "                                       \
                  "wgmma.mma_async.sync.aligned.m64n" #n CLKIT_WGMMA_TYPE_##type " {" CLKIT_WGMMA_NAMES_##n \
                  "}, " a_text ", %[b0], keep, 1, 1" order_text "; }")                                      \
      : CLKIT_WGMMA_SUMS_##n(sums)                                                                          \
      : [b0] "l"(b), [adds] "r"((int)(add)), [b_down] "n"(b_k_down), __VA_ARGS__)

#define CLKIT_WGMMA_TYPE_half "k16.f32.f16.f16"
#define CLKIT_WGMMA_TYPE_bfloat16 "k16.f32.bf16.bf16"
#define CLKIT_WGMMA_TYPE_tf32 "k8.f32.tf32.tf32"

#define CLKIT_WGMMA_ORDER(type, text) CLKIT_WGMMA_ORDER_##type(text)
#define CLKIT_WGMMA_ORDER_half(text) text
#define CLKIT_WGMMA_ORDER_bfloat16(text) text
#define CLKIT_WGMMA_ORDER_tf32(text) ""

#define CLKIT_WGMMA_4(s, i) "+f"((s)[i]), "+f"((s)[i + 1]), "+f"((s)[i + 2]), "+f"((s)[i + 3])
#define CLKIT_WGMMA_16(s, i) \
  CLKIT_WGMMA_4(s, i), CLKIT_WGMMA_4(s, i + 4), CLKIT_WGMMA_4(s, i + 8), CLKIT_WGMMA_4(s, i + 12)
#define CLKIT_WGMMA_SUMS_64(s) CLKIT_WGMMA_16(s, 0), CLKIT_WGMMA_16(s, 16)
#define CLKIT_WGMMA_SUMS_128(s) CLKIT_WGMMA_SUMS_64(s), CLKIT_WGMMA_16(s, 32), CLKIT_WGMMA_16(s, 48)
#define CLKIT_WGMMA_SUMS_192(s) CLKIT_WGMMA_SUMS_128(s), CLKIT_WGMMA_16(s, 64), CLKIT_WGMMA_16(s, 80)
#define CLKIT_WGMMA_SUMS_256(s) CLKIT_WGMMA_SUMS_192(s), CLKIT_WGMMA_16(s, 96), CLKIT_WGMMA_16(s, 112)

#define CLKIT_WGMMA_NAMES_64                                               \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define CLKIT_WGMMA_NAMES_128                                                          \
  CLKIT_WGMMA_NAMES_64                                                                 \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define CLKIT_WGMMA_NAMES_192                                                          \
  CLKIT_WGMMA_NAMES_128                                                                \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define CLKIT_WGMMA_NAMES_256                                                                      \
  CLKIT_WGMMA_NAMES_192                                                                            \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

#endif
