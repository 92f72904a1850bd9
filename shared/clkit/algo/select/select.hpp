// Stream compaction of 32- and 64-bit integers, floats and doubles.
#pragma once

#include <clkit/algo/reduce/reduce.hpp>

namespace clkit {
namespace detail {
Event select(const Queue& queue, const RawBuffer& in, const RawBuffer& out, const std::string& predicate,
             const Buffer<uint64_t>& count);
}

/// Copies the elements that satisfy `predicate` to the front of `out`, in their order, and leaves the
/// rest of `out` alone. The predicate is an OpenCL C expression in the element `x` and its index `i`,
/// such as "x > 0". `out` is at least as long as `in`. `count`, of one element, gets the number copied.
template <class T>
Event select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate,
             const Buffer<uint64_t>& count) {
  static_assert(detail::is_wide_number<T>, "select takes 32- and 64-bit integers, float and double");
  return detail::select(queue, in, out, predicate, count);
}

/// Waits, and returns the number copied.
template <class T>
size_t select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate) {
  return detail::fetch_result<uint64_t>(
      queue, [&](const Buffer<uint64_t>& count) { select(queue, in, out, predicate, count); });
}

}  // namespace clkit
