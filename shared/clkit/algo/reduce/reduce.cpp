// Each launch combines the tiles of one axis, until one value is left for each result.

#include <clkit/algo/reduce/reduce.hpp>

#include <clkit/array/teams.hpp>

#include <algorithm>
#include <numeric>

namespace clkit {
namespace detail {
namespace {

struct Job {
  Formula formula;
  const Operator& op;
};

Event reduce_broadcast(const Queue& queue, const Expression& in, const RawView& result, const Operator& op);

Event reduce_tiles(const Queue& queue, const TunedProgram& program, const Job& job) {
  const Formula& formula = job.formula;
  const RawView& result = formula.output();
  std::vector<Axis> axes = simplified(formula.axes(), formula.lead_slot());

  // Along the innermost axis that has a useful length, or else the longest.
  const auto merit = [](const Axis& axis) {
    return axis.step[output_slot] != 0 ? 0 : axis.length == 0 ? SIZE_MAX : std::min<size_t>(axis.length, 64);
  };
  const auto best =
      std::max_element(axes.begin(), axes.end(), [&](auto& a, auto& b) { return merit(a) < merit(b); });
  Axis along;
  if (best != axes.end() && merit(*best) > 0) along = *best, axes.erase(best);
  const auto is_reduced = [](const Axis& axis) { return axis.step[output_slot] == 0; };
  if (along.length == 0) axes.erase(std::remove_if(axes.begin(), axes.end(), is_reduced), axes.end());

  Grid grid = tiles_for_teams(program, formula, along, axes, 1);
  if (std::none_of(grid.axes.begin(), grid.axes.end(), is_reduced))
    return formula.run(queue, program, "reduce_tiles", result.buffer, grid);

  std::vector<size_t> strides;
  for (const Axis& axis : grid.axes) strides.insert(strides.begin(), axis.step[output_slot]);
  Workspace workspace(queue);
  const RawView totals = totals_of_jobs(workspace, result.type(), grid, output_slot);
  formula.run(queue, program, "reduce_tiles", totals.buffer, grid);
  return reduce_broadcast(queue, totals, result.with({totals.shape(), strides}), job.op);
}

using Table = KernelTable<Job>;

// A work-item reads STREAMS parts of its tile at once.
const Table::File teams{"reduce_teams.cl", reduce_tiles};
const Table table{"reduce",
                  "clkit/algo/reduce/",
                  {{"nvidia", teams, "GROUP=512 BYTES=512 TEAMS=1 STREAMS=1"},
                   {"cpu", teams, "GROUP=1 BYTES=262144 TEAMS=0 STREAMS=4"},
                   {"mali", teams, "GROUP=64 BYTES=256 TEAMS=0 STREAMS=1"},
                   {"portable", teams, "GROUP=256 BYTES=128 TEAMS=1 STREAMS=1"}}};

/// `result` has the shape of `in`, with a stride of 0 along the axes that are combined.
Event reduce_broadcast(const Queue& queue, const Expression& in, const RawView& result, const Operator& op) {
  const ElementType type = op.working_type(result.type());
  const Job job{{queue.device(), in, result, type}, op};
  const Table::Choice choice = job.formula.compile(table, job, op.defines(type));
  return choice.launcher(queue, choice.program, job);
}

Event reduce_axes(Checks checks, const Queue& queue, const Expression& in, const Shape& shape,
                  const std::vector<size_t>& axes, const RawView& result, const Operator& op) {
  checks.require_wide_number("result", result);
  checks.require_arithmetic(result.type());
  Shape kept, with_ones = shape;
  for (size_t axis : axes) with_ones[axis] = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (std::count(axes.begin(), axes.end(), axis) == 0) kept.push_back(shape[axis]);
  }
  // A single result is written when all has been read, so it may lie in the input.
  Checks alone = checks;
  const Expression inputs = checked(checks, in, shape);
  const bool keeps_axes = result.shape() == with_ones || (result.size() == 1 && element_count(kept) == 1);
  const RawView output =
      (result.size() == 1 ? alone : checks).writes("result", result, keeps_axes ? result.shape() : kept);
  if (output.size() == 0) return {};
  return reduce_broadcast(queue, inputs, output.reshaped(with_ones).broadcast_to(shape), op);
}

Event reduce_last_axes(const Checks& checks, const Queue& queue, const Expression& in, const RawView& result,
                       const Operator& op) {
  const Shape shape = shape_of(checks, in);
  // A Buffer stands for the batch before the last axis, unless it is as long as the first.
  size_t batch_axes = result.size() == 1 ? 0 : std::min(result.rank(), std::max<size_t>(shape.size(), 1) - 1);
  if (batch_axes == 1 && result.rank() == 1 && result.size() != shape[0]) batch_axes = shape.size() - 1;
  std::vector<size_t> axes(shape.size() - batch_axes);
  std::iota(axes.begin(), axes.end(), batch_axes);
  return reduce_axes(checks, queue, in, shape, axes, result, op);
}

}  // namespace
}  // namespace detail

Event reduce(const Queue& queue, const Expression& in, const Axes& axes, const RawView& result,
             const Operator& op) {
  const detail::Checks checks(queue.device(), "reduce");
  const Shape shape = shape_of(checks, in);
  return detail::reduce_axes(checks, queue, in, shape, checks.axes_of(shape, axes), result, op);
}

Event reduce(const Queue& queue, const Expression& in, const RawView& result, const Operator& op) {
  return detail::reduce_last_axes({queue.device(), "reduce"}, queue, in, result, op);
}

Event dot(const Queue& queue, const RawView& a, const RawView& b, const RawView& result) {
  const detail::Checks checks(queue.device(), "dot");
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
  return detail::reduce_last_axes(checks, queue, {"a * b", {factor("a", a), factor("b", b)}}, result,
                                  Operator::sum());
}

}  // namespace clkit
