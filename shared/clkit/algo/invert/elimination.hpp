#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit::detail {

/// A call of invert that has been checked. Neither n nor the number of matrices is 0.
struct Inversion {
  size_t n, matrices;
  RawView a, inverse;  // of three axes, with dense rows
  Buffer<uint32_t> status;
};

Event invert_matrices(const Queue& queue, const Inversion& job);

}  // namespace clkit::detail
