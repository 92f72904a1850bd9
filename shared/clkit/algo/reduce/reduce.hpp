// Reductions to 32- and 64-bit integers, floats and doubles. The elements are first converted to the
// result's type; for a half or a bfloat16 to float, and the result is rounded once. On one device, the same
// values in the same layout give the same bits on every run.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/array/operator.hpp>
#include <clkit/array/result.hpp>

namespace clkit {

/// Combines the elements along these axes. `result` has the other axes. No elements give the identity.
Event reduce(const Queue& queue, const Expression& in, const Axes& axes, const RawView& result,
             const Operator& op = Operator::sum());

/// `result` has the leading axes of `in`, and the rest are combined. One of a single element takes them all.
Event reduce(const Queue& queue, const Expression& in, const RawView& result,
             const Operator& op = Operator::sum());

/// Sums a * b, in the same way. The batches of a and b are broadcast together.
Event dot(const Queue& queue, const RawView& a, const RawView& b, const RawView& result);

/// Where along these axes the least element is, as uint32_t or uint64_t. Several axes count as one, in C
/// order. As in NumPy, the first of equals is found, and the first NaN before any number.
Event argmin(const Queue& queue, const Expression& in, const Axes& axes, const RawView& indices);
Event argmax(const Queue& queue, const Expression& in, const Axes& axes, const RawView& indices);

/// These wait, and return the index among all the elements.
size_t argmin(const Queue& queue, const Expression& in);
size_t argmax(const Queue& queue, const Expression& in);

/// These wait, and return the result of all the elements.
template <class T>
T reduce(const Queue& queue, const Expression& in, const Operator& op = Operator::sum()) {
  return detail::fetch_result<T>(queue, [&](const RawView& result) { reduce(queue, in, result, op); });
}
template <class T>
T reduce(const Queue& queue, const View<T>& in, const Operator& op = Operator::sum()) {
  return reduce<T>(queue, Expression(in), op);
}
template <class T>
T dot(const Queue& queue, const View<T>& a, const RawView& b) {
  return detail::fetch_result<T>(queue, [&](const RawView& result) { dot(queue, a, b, result); });
}

/// The same for buffers.
template <class T>
Event reduce(const Queue& queue, const Buffer<T>& in, const Buffer<T>& result,
             const Operator& op = Operator::sum()) {
  return reduce(queue, Expression(in), RawView(result), op);
}
template <class T>
T reduce(const Queue& queue, const Buffer<T>& in, const Operator& op = Operator::sum()) {
  return reduce<T>(queue, Expression(in), op);
}
template <class T>
Event dot(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b, const Buffer<T>& result) {
  return dot(queue, RawView(a), RawView(b), RawView(result));
}
template <class T>
T dot(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b) {
  return dot(queue, View<T>(a), RawView(b));
}

}  // namespace clkit
