#include <clkit/algo/reduce/reduce.hpp>

#include <clkit/algo/reduce/reduction.hpp>
#include <clkit/array/call_key.hpp>

#include <algorithm>
#include <numeric>

namespace clkit {
namespace detail {
namespace {

Event reduce_axes(const Checks& checks, const Queue& queue, const Expression& in, const Shape& shape,
                  const std::vector<size_t>& axes, const RawView& result, const Operator& op) {
  const ElementType type = is_narrow_float(result) ? element_type<float> : result.type();
  if (!is_narrow_float(result)) checks.require_wide_number("result", result);
  checks.require_arithmetic(type);
  const std::optional<Reduction> reduction = checked_reduction(checks, in, shape, axes, "result", result);
  return reduction ? reduction->run(queue, op, op.working_type(type)) : Event();
}

Event reduce_last_axes(const Queue& queue, const char* name, const Expression& in, const RawView& result,
                       const Operator& op) {
  const Checks checks(queue.device(), name);
  const Shape shape = shape_of(checks, in);
  // A Buffer stands for the batch before the last axis, unless it is as long as the first.
  size_t batch_axes = result.size() == 1 ? 0 : std::min(result.rank(), std::max<size_t>(shape.size(), 1) - 1);
  if (batch_axes == 1 && result.rank() == 1 && result.size() != shape[0]) batch_axes = shape.size() - 1;
  std::vector<size_t> axes(shape.size() - batch_axes);
  std::iota(axes.begin(), axes.end(), batch_axes);
  return reduce_axes(checks, queue, in, shape, axes, result, op);
}

Event reduce_along(const Queue& queue, const Expression& in, const Axes& axes, const RawView& result,
                   const Operator& op) {
  const Checks checks(queue.device(), "reduce");
  const Shape shape = shape_of(checks, in);
  return reduce_axes(checks, queue, in, shape, checks.axes_of(shape, axes), result, op);
}

Event reduce_products(const Queue& queue, const RawView& a, const RawView& b, const RawView& result) {
  const Checks checks(queue.device(), "dot");
  Shape shape =
      checks.common_shape({{"a's batch", checks.batch_of("a", a, 1)}, {"b's", checks.batch_of("b", b, 1)}});
  shape.push_back(a.shape().back());
  // Only unsigned products are sure to wrap around.
  const bool wraps = a.type() == result.type() && b.type() == result.type();
  const auto factor = [&](const char* name, RawView view) {
    view = checks.fit(name, view, shape, shape.size() - 1);
    if (wraps) view.buffer = view.buffer.as(Operator::sum().working_type(view.type()));
    return Operand(name, view);
  };
  return reduce_last_axes(queue, "dot", {"a * b", {factor("a", a), factor("b", b)}}, result, Operator::sum());
}

}  // namespace
}  // namespace detail

Event reduce(const Queue& queue, const Expression& in, const Axes& axes, const RawView& result,
             const Operator& op) {
  return detail::repeatable(detail::reduce_along, queue, in, axes, result, op);
}

Event reduce(const Queue& queue, const Expression& in, const RawView& result, const Operator& op) {
  return detail::repeatable(detail::reduce_last_axes, queue, "reduce", in, result, op);
}

Event dot(const Queue& queue, const RawView& a, const RawView& b, const RawView& result) {
  return detail::repeatable(detail::reduce_products, queue, a, b, result);
}

}  // namespace clkit
