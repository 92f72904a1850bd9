// The tuning rows of the tensor-core kernels, and the choice among them.
#pragma once

#include <clkit/algo/tensor/tensor.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {

/// The sizes of a product, as far as they decide its time.
struct Extent {
  size_t m, n, batch;
  uint64_t k_bytes;               // of one row of a, as the kernel reads it
  bool a_straddles, b_straddles;  // see Input::straddles()
};

/// Slices of k are a multiple of this long, so that no stage of a kernel lies in two of them.
inline constexpr size_t stage_bytes = 128;

struct Plan {
  const TuningTable* table;
  size_t slices;  // k is cut into this many, so that a product with few tiles still fills the device
};

/// The plan that should finish soonest. `input` is a name from formats.h.
Plan plan_for(const Device& device, Family family, const std::string& input, const Extent& extent);

}  // namespace clkit::detail
