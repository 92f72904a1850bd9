// The Tensor Memory Accelerator copies a box of a matrix between global and local memory, at the
// request of one work-item. It loads zeros for what lies outside the matrix, and clips what it
// stores. Hopper: CLKIT_NVIDIA_SM == 90.
//
// Here a box is always 128 bytes wide. In local memory it starts at a multiple of 1024, and its
// rows are swizzled as wgmma.h needs them: see clkit_swizzled().
#pragma once

#include <clkit/cl/nvidia/mbarrier.h>
#include <clkit/cl/nvidia/sm90a.h>
#include <clkit/cl/nvidia/warp.h>

#if CLKIT_NVIDIA_SM == 90

#define CLKIT_BOX_BYTES 128

/// Where a byte of a box's row lies. The row's 16-byte pieces are permuted, so that the same piece
/// of eight rows falls in different banks.
CLKIT_INLINE uint clkit_swizzled(uint row, uint byte) {
  return row * CLKIT_BOX_BYTES + (byte ^ row % 8 * 16);
}

/// What the accelerator knows of a matrix. The host provides 128 bytes of global memory for each.
typedef struct __attribute__((aligned(128))) {
  uint words[32];
} ClkitTensorMap;

typedef enum {
  CLKIT_TMA_16_BITS,
  CLKIT_TMA_32_BITS,
  CLKIT_TMA_TF32,  // floats, which a load rounds to 11 significant bits
} ClkitTmaType;

/// A batch of row-major matrices. The address and both strides are multiples of 16 bytes.
typedef struct {
  global const void* address;
  ClkitTmaType type;
  uint columns, rows, matrices;
  ulong row_bytes, matrix_bytes;
} ClkitTensor;

// Everything about maps is left to the second build. An old driver then refuses that one, which a
// program can fall back from, and does not fail the first.
#define CLKIT_TMA_SET(draft, field, operands, ...)                                                          \
  __asm__ volatile(                                                                                         \
      CLKIT_SM90A("tensormap.replace.tile." field " [%0], " operands ";")::"r"(clkit_local_address(draft)), \
      __VA_ARGS__                                                                                           \
      : "memory")
#define CLKIT_TMA_SET_CONSTANT(draft, field, value) \
  CLKIT_TMA_SET(draft, field ".shared::cta.b1024.b32", "%1", "n"(value))
#define CLKIT_TMA_SET_AXES(draft, field, x, y, z)                                \
  CLKIT_TMA_SET(draft, field ".shared::cta.b1024.b32", "0, %1", "r"((uint)(x))); \
  CLKIT_TMA_SET(draft, field ".shared::cta.b1024.b32", "1, %1", "r"((uint)(y))); \
  CLKIT_TMA_SET(draft, field ".shared::cta.b1024.b32", "2, %1", "r"((uint)(z)))

CLKIT_INLINE void clkit_tma_draft(local ClkitTensorMap* draft, ClkitTensor tensor, uint box_rows) {
  enum { last_axis = 2, swizzle_128_bytes = 3, u16 = 1, u32 = 2, tf32 = 11 };  // PTX's codes
  for (int i = 0; i < 8; ++i) ((local uint4*)draft)[i] = 0;
  CLKIT_TMA_SET(draft, "global_address.shared::cta.b1024.b64", "%1", "l"(tensor.address));
  CLKIT_TMA_SET_CONSTANT(draft, "rank", last_axis);
  CLKIT_TMA_SET_AXES(draft, "box_dim", CLKIT_BOX_BYTES / (tensor.type == CLKIT_TMA_16_BITS ? 2 : 4), box_rows,
                     1);
  CLKIT_TMA_SET_AXES(draft, "global_dim", tensor.columns, tensor.rows, tensor.matrices);
  CLKIT_TMA_SET(draft, "global_stride.shared::cta.b1024.b64", "0, %1", "l"(tensor.row_bytes));
  CLKIT_TMA_SET(draft, "global_stride.shared::cta.b1024.b64", "1, %1", "l"(tensor.matrix_bytes));
  CLKIT_TMA_SET_AXES(draft, "element_stride", 1, 1, 1);
  if (tensor.type == CLKIT_TMA_16_BITS) CLKIT_TMA_SET_CONSTANT(draft, "elemtype", u16);
  if (tensor.type == CLKIT_TMA_32_BITS) CLKIT_TMA_SET_CONSTANT(draft, "elemtype", u32);
  if (tensor.type == CLKIT_TMA_TF32) CLKIT_TMA_SET_CONSTANT(draft, "elemtype", tf32);
  CLKIT_TMA_SET_CONSTANT(draft, "swizzle_mode", swizzle_128_bytes);
}

/// Before a group uses a map that another group or an earlier kernel made.
CLKIT_INLINE void clkit_tma_acquire(global const ClkitTensorMap* map) {
  __asm__ volatile(CLKIT_SM90A("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;")::"l"(map) : "memory");
}

/// Makes a map, for boxes of up to 256 rows. OpenCL hides addresses from the host, so a kernel does
/// it, with one whole warp. The group's other warps may use the map after a barrier().
CLKIT_INLINE void clkit_tma_describe(global ClkitTensorMap* map, local ClkitTensorMap* draft,
                                     ClkitTensor tensor, uint box_rows) {
  if (clkit_lane() == 0) clkit_tma_draft(draft, tensor, box_rows);
  clkit_warp_barrier();
  __asm__ volatile(
      CLKIT_SM90A("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
                  "[%0], [%1], 128;")::"l"(map),
      "r"(clkit_local_address(draft))
      : "memory");
  clkit_tma_acquire(map);
}

/// Starts to load the box whose first element is given. All its bytes count toward `mbarrier`.
CLKIT_INLINE void clkit_tma_load(local void* box, global const ClkitTensorMap* map, uint column, uint row,
                                 uint matrix, local ulong* mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], "
      "[%5];" ::"r"(clkit_local_address(box)),
      "l"(map), "r"(column), "r"(row), "r"(matrix), "r"(clkit_local_address(mbarrier))
      : "memory");
}

/// Lets the accelerator and wgmma see what this work-item has written to local memory. Each writer
/// calls it, before the barrier that leads to their use.
CLKIT_INLINE void clkit_tma_fence(void) { __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// Starts to store a box. It writes whole pieces of 16 bytes, even where one runs past the last column.
CLKIT_INLINE void clkit_tma_store(global const ClkitTensorMap* map, uint column, uint row, uint matrix,
                                  local const void* box) {
  __asm__ volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
      "cp.async.bulk.commit_group;" ::"l"(map),
      "r"(column), "r"(row), "r"(matrix), "r"(clkit_local_address(box))
      : "memory");
}

/// Waits until the work-item's stores, but for the latest `pending`, have read their boxes. It must
/// wait for all before the kernel ends.
#define CLKIT_TMA_STORE_WAIT(pending) \
  __asm__ volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory")

#endif
