// A reduction finds the least of the elements' keys, each joined to its position: in one 64-bit word if
// both have 32 bits, and else in a pair. No two are equal, so the order of combining them does not matter.

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/reduce/reduction.hpp>
#include <clkit/array/call_key.hpp>

#include <algorithm>
#include <numeric>

namespace clkit {
namespace detail {
namespace {

/// The text's `value` in 32 bits, or nothing if it may need more. As in NumPy, a formula of floats gives
/// floats.
std::optional<std::string> narrow_value(const Expression& in) {
  bool has_floats = false;
  for (const Operand& operand : in.operands) {
    if (!operand.array) continue;
    if (operand.array->type().size / operand.array->type().width > 4) return std::nullopt;
    has_floats |= operand.array->type().is_floating() || operand.array->is_bfloat16;
  }
  if (has_floats) return "(float)(value)";
  return in.as_array() ? std::optional<std::string>("value") : std::nullopt;
}

Event find(const Queue& queue, const Expression& in, const std::optional<Axes>& named_axes,
           const RawView& indices, bool greatest) {
  const Checks checks(queue.device(), greatest ? "argmax" : "argmin");
  const Shape shape = shape_of(checks, in);
  std::vector<size_t> axes(shape.size()), steps(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  if (named_axes) axes = checks.axes_of(shape, *named_axes);
  std::sort(axes.rbegin(), axes.rend());
  size_t positions = 1;
  for (size_t axis : axes) steps[axis] = positions, positions *= shape[axis];

  if (positions == 0) checks.refuse(concat("there are no elements to choose from in ", describe(shape)));
  checks.require_indices("indices", indices, positions);
  const auto is_array = [](const Operand& operand) { return operand.array.has_value(); };
  if (std::count_if(in.operands.begin(), in.operands.end(), is_array) == most_arrays)
    checks.refuse(concat("here an expression may have up to ", most_arrays - 1, " arrays"));
  const std::optional<Reduction> reduction = checked_reduction(checks, in, shape, axes, "indices", indices);
  if (!reduction) return {};

  const std::optional<std::string> narrow = narrow_value(in);
  const std::string key =
      concat("clkit_key_of(", narrow.value_or("value"), greatest ? ", true)" : ", false)");
  // Positive doubles ascend as their bits do. AVX2 and NEON have a minimum of those, but not of 64-bit
  // integers.
  if (narrow && positions <= 1 << 29 && queue.device().traits().target == Target::cpu &&
      queue.device().info().has_fp64) {
    return reduction->run(
        queue, Operator("a < b ? a : b", "INFINITY"), element_type<double>,
        Encoding{concat("as_double(1ul << 61 | (ulong)", key, " << 29 | clkit_position)"), 1, steps});
  }
  if (narrow && positions == static_cast<uint32_t>(positions)) {
    return reduction->run(queue, Operator::min(), element_type<uint64_t>,
                          Encoding{concat("((ulong)", key, " << 32 | (uint)clkit_position)"), 1, steps});
  }
  const Operator lesser_pair("a.x < b.x || (a.x == b.x && a.y < b.y) ? a : b", "(ulong2)ULONG_MAX");
  return reduction->run(queue, lesser_pair, ElementType::named("ulong2"),
                        Encoding{concat("(ulong2)(", key, ", clkit_position)"), 1, steps});
}

size_t find_among_all(const Queue& queue, const Expression& in, bool greatest) {
  return fetch_result<uint64_t>(
      queue, [&](const RawView& index) { repeatable(find, queue, in, std::nullopt, index, greatest); });
}

}  // namespace
}  // namespace detail

Event argmin(const Queue& queue, const Expression& in, const Axes& axes, const RawView& indices) {
  return detail::repeatable(detail::find, queue, in, axes, indices, false);
}

Event argmax(const Queue& queue, const Expression& in, const Axes& axes, const RawView& indices) {
  return detail::repeatable(detail::find, queue, in, axes, indices, true);
}

size_t argmin(const Queue& queue, const Expression& in) { return detail::find_among_all(queue, in, false); }
size_t argmax(const Queue& queue, const Expression& in) { return detail::find_among_all(queue, in, true); }

}  // namespace clkit
