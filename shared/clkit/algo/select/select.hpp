// Stream compaction of 32- and 64-bit integers, floats and doubles.
#pragma once

#include <clkit/algo/reduce/reduce.hpp>

namespace clkit {

/// Copies the elements that satisfy `predicate` to the front of `out`, in C order, and leaves the rest of
/// `out` alone. The predicate is an OpenCL C expression in the element `x` and its index `i`, such as
/// "x > 0". `out` has at least as many elements as `in`. `count`, a uint64_t, gets the number copied.
///
/// If `count` has the leading axes of `in`, each line along the last axis is selected on its own, into that
/// line of `out`.
Event select(const Queue& queue, const RawView& in, const RawView& out, const std::string& predicate,
             const RawView& count);

/// Waits, and returns the number copied.
size_t select(const Queue& queue, const RawView& in, const RawView& out, const std::string& predicate);

template <class T>
Event select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate,
             const Buffer<uint64_t>& count) {
  return select(queue, RawView(in), RawView(out), predicate, RawView(count));
}
template <class T>
size_t select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate) {
  return select(queue, RawView(in), RawView(out), predicate);
}

}  // namespace clkit
