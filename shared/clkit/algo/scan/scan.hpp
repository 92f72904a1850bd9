// Prefix sums in 32- and 64-bit integers, floats and doubles. The elements are first converted to the
// type of `out`, which has the shape of `in` and may be the very same view.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/array/operator.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

struct ScanOptions {
  Operator op = Operator::sum();
  /// Rounds floats the same way on every run on one device. Otherwise, on NVIDIA GPUs, the grouping
  /// of the sums depends on timing.
  bool reproducible = false;
};

/// Along one axis, out[i] = in[0] + ... + in[i - 1], and out[0] is the identity.
Event exclusive_scan(const Queue& queue, const Expression& in, const Axes& axis, const RawView& out,
                     const ScanOptions& options = {});
/// Along one axis, out[i] = in[0] + ... + in[i].
Event inclusive_scan(const Queue& queue, const Expression& in, const Axes& axis, const RawView& out,
                     const ScanOptions& options = {});

/// Along the last axis.
inline Event exclusive_scan(const Queue& queue, const Expression& in, const RawView& out,
                            const ScanOptions& options = {}) {
  return exclusive_scan(queue, in, Axes{-1}, out, options);
}
inline Event inclusive_scan(const Queue& queue, const Expression& in, const RawView& out,
                            const ScanOptions& options = {}) {
  return inclusive_scan(queue, in, Axes{-1}, out, options);
}
template <class T>
Event exclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out,
                     const ScanOptions& options = {}) {
  return exclusive_scan(queue, in, Axes{-1}, out, options);
}
template <class T>
Event inclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out,
                     const ScanOptions& options = {}) {
  return inclusive_scan(queue, in, Axes{-1}, out, options);
}

}  // namespace clkit
