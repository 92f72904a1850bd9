// The steps of tensor_core_product().
#pragma once

#include <clkit/algo/gemm/product.hpp>

namespace clkit::detail {

/// TMA and cp.async move vectors of 16 bytes, and the L2 cache answers for one line of sectors at a time.
inline constexpr size_t copy_bytes = 16, sector_bytes = 32, cache_line_bytes = 128;
/// Slices of k are a multiple of this long, so that no stage of a kernel lies in two of them.
inline constexpr size_t stage_bytes = 128;

/// Whether its rows start in the middle of a cache line, and so take two requests.
inline bool straddles(const RawView& matrices) { return !is_aligned(matrices, cache_line_bytes); }

/// The most bytes, up to copy_bytes, at whose multiples its rows start.
inline size_t alignment_of(const RawView& matrices) {
  size_t bytes = copy_bytes;
  while (!is_aligned(matrices, bytes)) bytes /= 2;
  return bytes;
}

inline bool is_aligned(const Product& p) {
  return is_aligned(p.a, copy_bytes) && is_aligned(p.b, copy_bytes);
}

/// Whether reading unaligned inputs in small pieces is quicker than copying them first. A product of
/// doubles waits for its arithmetic anyway. `gain` is what else the copies would bring, in elements read.
bool reads_in_place(const Device& device, const Product& product, double gain = 0);

/// The product with inputs that a kernel can read: in place wherever they can be, and else in scratch memory.
Product with_readable_inputs(const Queue& queue, Workspace& workspace, Product product, bool takes_b_k_down);

/// A table whose rows have tiles of one size.
struct Tiling {
  size_t m, n;
  size_t together;  // the groups that a multiprocessor needs, to hide their waits for memory
  size_t stages;
  TuningTable table;
};

struct Plan {
  const Tiling* tiling;
  size_t slices;  // k is cut into this many, so that a product with few tiles still fills the device
};

/// The plan that should finish soonest, with kernels that take `slowness` times as long as wgmma's.
Plan plan_for(const Device& device, const Product& product, const std::vector<Tiling>& tilings,
              double slowness);

}  // namespace clkit::detail
