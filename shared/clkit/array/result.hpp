#pragma once

#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {

/// Waits for the one value that `compute` leaves in the buffer that it is given.
template <class T, class Compute>
T fetch_result(const Queue& queue, Compute compute) {
  Workspace workspace(queue);
  const Buffer<T> result = workspace.take<T>(1);
  compute(result);
  T value[1];
  queue.read(result, value);
  return value[0];
}

}  // namespace clkit::detail
