// Reductions of 32- and 64-bit integers, floats and doubles. On one device, the same values give the
// same bits on every run.
#pragma once

#include <clkit/algo/reduce/operator.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit {
namespace detail {

Event reduce(const Queue& queue, const RawBuffer& in, const RawBuffer& result, const Operator& op);
Event dot(const Queue& queue, const RawBuffer& a, const RawBuffer& b, const RawBuffer& result);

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

}  // namespace detail

/// Combines the elements into `result`, a buffer or slice of one element. None give the identity.
template <class T>
Event reduce(const Queue& queue, const Buffer<T>& in, const Buffer<T>& result,
             const Operator& op = Operator::sum()) {
  static_assert(detail::is_wide_number<T>, "reduce takes 32- and 64-bit integers, float and double");
  return detail::reduce(queue, in, result, op);
}

/// Waits, and returns the result.
template <class T>
T reduce(const Queue& queue, const Buffer<T>& in, const Operator& op = Operator::sum()) {
  return detail::fetch_result<T>(queue, [&](const Buffer<T>& result) { reduce(queue, in, result, op); });
}

/// Sums a[i] * b[i] into `result`, a buffer or slice of one element.
template <class T>
Event dot(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b, const Buffer<T>& result) {
  static_assert(detail::is_wide_number<T>, "dot takes 32- and 64-bit integers, float and double");
  return detail::dot(queue, a, b, result);
}

/// Waits, and returns the result.
template <class T>
T dot(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b) {
  return detail::fetch_result<T>(queue, [&](const Buffer<T>& result) { dot(queue, a, b, result); });
}

}  // namespace clkit
