// Each launch combines the tiles of one axis, until one value is left for each result.

#include <clkit/algo/reduce/reduction.hpp>

#include <clkit/array/teams.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

struct Job {
  Formula formula;
  const Operator& op;
  bool finds;
};

bool is_reduced(const Axis& axis) { return axis.step[output_slot] == 0; }

/// Takes out the innermost reduced axis that has a useful length, or else the longest.
Axis take_best_axis(std::vector<Axis>& axes) {
  const auto merit = [](const Axis& axis) {
    return !is_reduced(axis) ? 0 : axis.length == 0 ? SIZE_MAX : std::min<size_t>(axis.length, 64);
  };
  const auto best =
      std::max_element(axes.begin(), axes.end(), [&](auto& a, auto& b) { return merit(a) < merit(b); });
  Axis along;
  if (best != axes.end() && merit(*best) > 0) along = *best, axes.erase(best);
  if (along.length == 0) axes.erase(std::remove_if(axes.begin(), axes.end(), is_reduced), axes.end());
  return along;
}

/// Tiles that are as long as still fills the device, so that few totals are left. Floats bound them too.
Grid tiles_for_bands(const TunedProgram& program, const Formula& formula, const Axis& along,
                     std::vector<Axis> others) {
  constexpr size_t shortest = 32, longest = 2048;
  Grid grid{formula.start(), std::move(others), along, {}};
  const size_t filling = program.program().device().info().compute_units *
                         (program["TEAMS"] ? 512 : std::max<size_t>(program.group(), 4));
  const size_t bands = divide_up(grid.jobs(), program["BAND"] * formula.lanes());
  const size_t tiles = std::max<size_t>(filling / bands, 1);
  grid.span = std::clamp(divide_up(along.length, tiles), shortest, longest);
  if (along.length <= std::max(grid.span, 3 * shortest))
    grid.span = along.length;  // a launch would take longer
  if (along.length > grid.span) grid.axes.push_back(along.in_runs(grid.span, column_slot));
  return grid;
}

Event reduce_tiles(const Queue& queue, const TunedProgram& program, const Job& job) {
  constexpr size_t most_for_last_group = 8;  // totals for each of its work-items
  const Formula& formula = job.formula;
  const RawView& result = formula.output();
  std::vector<Axis> axes = simplified(formula.axes(), formula.lead_slot());
  const Axis along = take_best_axis(axes);
  const bool in_bands = suits_bands(program, formula, along, axes);
  Grid grid = in_bands ? tiles_for_bands(program, formula, along, axes)
                       : tiles_for_teams(program, formula, along, axes, 1);

  const auto as_totals = [&](const RawBuffer& buffer) {
    return buffer.whole().as(job.finds                   ? element_type<uint32_t>
                             : formula.is_rounded_last() ? element_type<uint16_t>
                                                         : formula.stored());
  };
  const auto launch = [&](const RawBuffer& to, size_t result_bytes) {
    if (!in_bands) return formula.run(queue, program, "reduce_tiles", grid, as_totals(to), result_bytes);
    const size_t width = join_into_bands(program, formula, grid);
    return formula.run(queue, program, "reduce_bands", grid, as_totals(to), result_bytes, width);
  };
  if (std::none_of(grid.axes.begin(), grid.axes.end(), is_reduced))
    return launch(result.buffer, result.type().size);

  std::vector<size_t> strides;
  for (const Axis& axis : grid.axes) strides.insert(strides.begin(), axis.step[output_slot]);
  const bool ends_at_once = queue.device().traits().nvidia_sm > 0 && !in_bands &&
                            grid.jobs() <= most_for_last_group * program.group() &&
                            std::all_of(grid.axes.begin(), grid.axes.end(), is_reduced);
  Workspace workspace(queue);
  const RawView totals =
      totals_of_jobs(workspace, job.finds || formula.is_rounded_last() ? formula.stored() : result.type(),
                     grid, output_slot);
  if (ends_at_once) {
    return formula.run(queue, program, "reduce_all", grid, as_totals(totals.buffer), result.type().size,
                       as_totals(result.buffer), result.buffer.offset(), workspace.keep_zeros("arrivals", 1));
  }
  launch(totals.buffer, 0);
  const Reduction rest{totals, result.with({totals.shape(), strides})};
  return rest.run(queue, job.op, formula.stored(),
                  job.finds ? std::optional(Encoding{"value", totals.type().width}) : std::nullopt);
}

using Table = KernelTable<Job>;

// A work-item reads STREAMS parts of its tile at once.
const Table::File teams{"reduce_teams.cl", reduce_tiles};
const Table table{"reduce",
                  "clkit/algo/reduce/",
                  {{"nvidia", teams, "GROUP=256 BYTES=512 TEAMS=1 STREAMS=1 BAND=1"},
                   {"cpu", teams, "GROUP=1 BYTES=262144 TEAMS=0 STREAMS=4 BAND=128"},
                   {"mali", teams, "GROUP=64 BYTES=256 TEAMS=0 STREAMS=1 BAND=1"},
                   {"portable", teams, "GROUP=256 BYTES=128 TEAMS=1 STREAMS=1 BAND=1"}}};

}  // namespace

Event Reduction::run(const Queue& queue, const Operator& op, ElementType type,
                     std::optional<Encoding> encoding) const {
  const bool finds = encoding.has_value();
  Job job{{queue.device(), in, result, type, std::move(encoding)}, op, finds};
  if (finds) job.formula.prefer_narrow_places();
  Defines defines = op.defines(type);
  defines.emplace_back("FINDS", finds);
  if (job.formula.is_rounded_last()) defines.emplace_back("ROUNDED(total)", encoding_of(result, "total"));
  return job.formula.run_row(queue, table, job, defines);
}

std::optional<Reduction> checked_reduction(Checks checks, const Expression& in, const Shape& shape,
                                           const std::vector<size_t>& axes, const char* name,
                                           const RawView& result) {
  Shape kept, with_ones = shape;
  for (size_t axis : axes) with_ones[axis] = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (std::count(axes.begin(), axes.end(), axis) == 0) kept.push_back(shape[axis]);
  }
  // A single result is written when all has been read, so it may lie in the input.
  Checks alone = checks;
  Expression inputs = checked(checks, in, shape);
  const bool keeps_axes = result.shape() == with_ones || (result.size() == 1 && element_count(kept) == 1);
  const RawView output =
      (result.size() == 1 ? alone : checks).writes(name, result, keeps_axes ? result.shape() : kept);
  if (output.size() == 0) return std::nullopt;
  return Reduction{std::move(inputs), output.reshaped(with_ones).broadcast_to(shape)};
}

}  // namespace clkit::detail
