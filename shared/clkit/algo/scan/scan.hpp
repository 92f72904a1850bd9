// Prefix sums of 32- and 64-bit integers, floats and doubles.
#pragma once

#include <clkit/algo/reduce/operator.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

struct ScanOptions {
  Operator op = Operator::sum();
  /// Rounds floats the same way on every run on one device. Otherwise, on NVIDIA GPUs, the grouping
  /// of the sums depends on timing.
  bool reproducible = false;
};

namespace detail {

enum class Scan { exclusive, inclusive };

Event scan(const Queue& queue, Scan kind, const RawBuffer& in, const RawBuffer& out,
           const ScanOptions& options);

}  // namespace detail

/// out[i] = in[0] + ... + in[i - 1], and out[0] is the identity. `out` may be `in`.
template <class T>
Event exclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out,
                     const ScanOptions& options = {}) {
  static_assert(detail::is_wide_number<T>, "a scan takes 32- and 64-bit integers, float and double");
  return detail::scan(queue, detail::Scan::exclusive, in, out, options);
}

/// out[i] = in[0] + ... + in[i]. `out` may be `in`.
template <class T>
Event inclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out,
                     const ScanOptions& options = {}) {
  static_assert(detail::is_wide_number<T>, "a scan takes 32- and 64-bit integers, float and double");
  return detail::scan(queue, detail::Scan::inclusive, in, out, options);
}

}  // namespace clkit
