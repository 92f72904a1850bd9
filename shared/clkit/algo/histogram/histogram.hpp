// `counts` holds uint32_t or uint64_t. One line of them counts all of `in`; if it has the leading axes of
// `in` too, each line along the last axis is counted on its own. An Expression is cast to a byte or a float.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Sets each of the 256 `counts` to the number of bytes with that value.
Event histogram(const Queue& queue, const Expression& in, const RawView& counts);

/// Counts floats in even bins from `low` to `high`. As in NumPy, a bin holds its lower edge, the last holds
/// `high` too, and values outside the range, and NaN, are not counted.
Event histogram(const Queue& queue, const Expression& in, const RawView& counts, double low, double high);

template <class Count>
Event histogram(const Queue& queue, const Buffer<uint8_t>& in, const Buffer<Count>& counts) {
  return histogram(queue, Expression(in), RawView(counts));
}
template <class Count>
Event histogram(const Queue& queue, const Buffer<float>& in, const Buffer<Count>& counts, double low,
                double high) {
  return histogram(queue, Expression(in), RawView(counts), low, high);
}

}  // namespace clkit
