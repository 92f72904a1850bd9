// A reduction finds the least of the elements' keys, each joined to its position: in one 64-bit word if
// both have 32 bits, and else in a pair. No two are equal, so the order of combining them does not matter.

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/reduce/reduction.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/teams.hpp>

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

/// On a CPU, for many lines along which the input runs. Otherwise it does nothing.
std::optional<Event> find_in_lines(const Queue& queue, const Reduction& reduction, size_t axis,
                                   const std::string& key) {
  constexpr size_t run_elements = 1 << 15;
  const Device& device = queue.device();
  if (device.traits().target != Target::cpu) return std::nullopt;
  const Formula formula(device, reduction.in, reduction.result, element_type<uint32_t>, Encoding{key});
  std::vector<Axis> others = formula.axes();
  const Axis along = others[axis];
  others.erase(others.begin() + axis);
  Grid grid{formula.start(), simplified(std::move(others), formula.lead_slot()), along, {}, along.length};
  if (along.step[formula.lead_slot()] != 1 || along.length < formula.lanes() || along.length > run_elements ||
      grid.jobs() < 8 * device.info().compute_units)
    return std::nullopt;

  const size_t width = divide_up(run_elements, along.length);
  grid.row = grid.axes[0];
  grid.axes[0] = grid.row.in_runs(width, row_slot);
  grid.jobs_each = divide_up(width, grid.row.length);
  using Table = KernelTable<Grid, std::nullptr_t>;
  static const Table table{"argmin", "clkit/algo/reduce/", {{"cpu", {"argmin_cpu.cl", nullptr}, "GROUP=1"}}};
  return formula.run(queue, formula.compile(table, grid).program, "find_in_lines", grid,
                     formula.stored_output(), reduction.result.type().size, width);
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
  if (narrow && axes.size() == 1) {
    if (const std::optional<Event> done = find_in_lines(queue, *reduction, axes[0], key)) return *done;
  }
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
                          Encoding{concat("as_ulong((uint2)((uint)clkit_position, ", key, "))"), 1, steps});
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
