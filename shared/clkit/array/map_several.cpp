// map with several outputs. They join the expression's arrays, and the first sets the order of the walk.

#include <clkit/array/map.hpp>

#include <clkit/array/formula.hpp>

namespace clkit {
namespace detail {
namespace {

Event assign_rows(const Queue& queue, const TunedProgram& program, const Formula& formula) {
  std::vector<Axis> axes = simplified(formula.axes(), output_slot);
  if (axes.empty()) axes.emplace_back();
  Grid grid{formula.start(), axes, axes[0], {}, program["RUN"] * formula.lanes()};
  grid.axes[0] = axes[0].in_runs(grid.span, column_slot);
  if (program["RUN"] > 1) grid.jobs_each = divide_up(grid.span, axes[0].length);
  return formula.run(queue, program, "assign_rows", grid);
}

using Table = KernelTable<Formula>;

// A work-item does RUN vectors.
const Table::File several{"map_several.cl", assign_rows};
const Table table{"map-several",
                  "clkit/array/",
                  {{"cpu", several, "GROUP=1 RUN=4096"}, {"portable", several, "GROUP=256 RUN=1"}}};

}  // namespace
}  // namespace detail

Event map(const Queue& queue, const Expression& statements, const std::vector<Operand>& outputs) {
  detail::Checks checks(queue.device(), "map"), among_outputs = checks;
  if (outputs.empty()) checks.refuse("it needs an output");
  Shape shape = shape_of(checks, statements);
  for (const Operand& output : outputs) {
    if (!output.array)
      checks.refuse(concat("the output ", output.name, " is a number, but must be an array"));
    if (output.array->rank() != 1 || shape.size() <= 1)
      shape = checks.common_shape({{"the input", shape}, {output.name, output.array->shape()}});
  }

  Expression all = checked(checks, statements, shape);
  std::string written;
  size_t number = 0;
  for (const Operand& input : all.operands) number += input.array.has_value();
  for (const Operand& output : outputs) {
    among_outputs.writes(output.name, *output.array, shape);
    const RawView array = checks.writes(output.name, *output.array, shape, detail::InPlace::allowed);
    all.operands.emplace_back(output.name, array);
    written += concat("X(", number++, ", as_", detail::bits_of(array.type().size).name(), "(",
                      detail::encoding_of(array, output.name), "))");
  }
  checked(among_outputs, all, shape);  // for the outputs' names and types
  const RawView first = *all.operands[statements.operands.size()].array;
  if (first.size() == 0) return {};

  const detail::Formula formula(queue.device(), all, first, detail::bits_of(first.type().size),
                                detail::Encoding{"", 0});
  return formula.run_row(queue, detail::table, formula, {{"OUTPUTS(X)", written}});
}

}  // namespace clkit
