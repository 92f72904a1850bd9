// Stream compaction of 32- and 64-bit integers, floats and doubles.
#pragma once

#include <clkit/algo/reduce/reduce.hpp>

namespace clkit {

/// Copies the elements that satisfy `predicate` to the front of `out`, in C order, and leaves the rest of
/// `out` alone. `out` has at least as many elements as `in`. `count`, a uint64_t, gets the number copied.
///
/// The predicate is OpenCL C in the element `x`, its index `i`, and the operands, which are numbers or arrays
/// as in an Expression: select(queue, in, out, "x > limit", {{"limit", 0.5f}}, count).
///
/// If `count` has the leading axes of `in`, each line along the last axis is selected on its own, into that
/// line of `out`.
Event select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
             const std::vector<Operand>& operands, const RawView& count);

/// Waits, and returns the number copied.
size_t select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
              const std::vector<Operand>& operands = {});

/// Without operands.
template <class Count, class = std::enable_if_t<std::is_convertible_v<Count, RawView>>>
Event select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
             const Count& count) {
  return select(queue, in, out, predicate, {}, count);
}
template <class T>
Event select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate,
             const Buffer<uint64_t>& count) {
  return select(queue, in, out, predicate, {}, count);
}
template <class T>
size_t select(const Queue& queue, const Buffer<T>& in, const Buffer<T>& out, const std::string& predicate) {
  return select(queue, Expression(in), RawView(out), predicate);
}

}  // namespace clkit
