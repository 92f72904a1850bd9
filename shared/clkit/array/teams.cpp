#include <clkit/array/teams.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// A smaller team would use only a part of each cache line that it reads.
constexpr size_t least_useful_team = 8;
// But a team's meeting costs as much as reading this many vectors.
constexpr size_t least_vectors_each = 4;
// A team that meets in every round does better within one sub-group.
constexpr size_t widest_without_barriers = 32;
// With this many lines side by side, neighbouring work-items should each take their own. They keep to
// short tiles, whose cache lines last until the neighbours have used them.
constexpr size_t least_side_by_side = 16, longest_side_by_side = 64;
constexpr size_t longest_tile = size_t{1} << 30;

size_t items_of(const TunedProgram& program, size_t element_bytes) {
  if (program["BYTES"] == 0 || program["BYTES"] % 16 != 0)
    throw Error(concat("the tuning row for ", program.file(), " needs BYTES to be a multiple of 16"));
  return program["BYTES"] / element_bytes;
}

}  // namespace

Grid tiles_for_teams(const TunedProgram& program, const Formula& formula, const Axis& along,
                     std::vector<Axis> others, size_t most_rounds) {
  const Device& device = program.program().device();
  const size_t lead = formula.lead_slot(), group = program.group();
  const size_t filling = device.info().compute_units * (group == 1 ? 4 : 1024);  // work-items
  const size_t items = items_of(program, formula.output().type().size);

  Grid grid{formula.start(), std::move(others), along, {}};
  const size_t lines = grid.jobs();
  const bool side_by_side = std::any_of(grid.axes.begin(), grid.axes.end(), [&](const Axis& axis) {
    return axis.length >= least_side_by_side && axis.step[lead] != 0 && axis.step[lead] < along.step[lead];
  });
  const size_t largest_team = program["TEAMS"] && !side_by_side ? group & -group : 1;
  const size_t least_each = most_rounds == 1 ? least_vectors_each : 1;
  size_t& team = grid.team;
  while (team < largest_team && team * formula.lanes() < along.length &&
         ((team < least_useful_team && team * least_each * formula.lanes() < along.length) ||
          lines * team < filling ||
          (team * items < along.length && (most_rounds == 1 || team < widest_without_barriers)))) {
    team *= 2;
  }

  const size_t round = team * items, rounds_in_line = std::max<size_t>(divide_up(along.length, round), 1);
  const size_t rounds = std::clamp<size_t>(rounds_in_line * lines * team / (4 * filling), 1, most_rounds);
  grid.span = rounds * round;
  if (most_rounds > 1 && lines * team >= filling) grid.span = longest_tile;
  if (side_by_side && group == 1) grid.span = longest_side_by_side;
  grid.span = std::clamp<size_t>(along.length, 1, std::min(grid.span, longest_tile));
  if (group == 1) grid.jobs_each = divide_up(items, grid.span);

  if (along.length > grid.span) grid.axes.push_back(along.in_runs(grid.span, column_slot));
  grid.axes = simplified(std::move(grid.axes), lead);
  return grid;
}

bool suits_bands(const TunedProgram& program, const Formula& formula, const Axis& along,
                 const std::vector<Axis>& others) {
  if (others.empty() || others[0].length < least_side_by_side || along.length == 0) return false;
  const size_t lead = formula.lead_slot();
  return (others[0].step[lead] == 1 && along.step[lead] != 1) ||
         (program.group() == 1 && along.length < formula.lanes());
}

size_t join_into_bands(const TunedProgram& program, const Formula& formula, Grid& grid) {
  const size_t lanes = formula.lanes(), vectors = divide_up(grid.axes[0].length, lanes);
  const size_t bands_wanted =
      divide_up(2 * program.program().device().info().compute_units, grid.jobs() / grid.axes[0].length);
  const size_t most = grid.axes[0].step[formula.lead_slot()] == 1 ? program["BAND"] : 1;
  const size_t width = lanes * std::min(divide_up(vectors, bands_wanted), most);
  grid.row = grid.axes[0];
  grid.axes[0] = grid.row.in_runs(width, row_slot);
  if (program.group() == 1)
    grid.jobs_each = divide_up(items_of(program, formula.output().type().size), width * grid.span);
  return width;
}

RawView totals_of_jobs(Workspace& workspace, ElementType type, Grid& grid, Slot slot) {
  Shape shape;
  size_t jobs = 1;
  for (Axis& axis : grid.axes) {
    shape.insert(shape.begin(), axis.length);
    axis.step[slot] = jobs;
    jobs *= axis.length;
  }
  grid.start[slot] = 0;
  return {workspace.take(type, jobs), Layout(shape)};
}

size_t count_tiles(const TunedProgram& program, size_t length, size_t element_bytes) {
  return std::max<size_t>(divide_up(length, program.group() * items_of(program, element_bytes)), 1);
}

Buffer<uint64_t> lookback_states(const Queue& queue, Workspace& workspace, size_t tiles) {
  if (!queue.device().traits().groups_may_wait) {
    Buffer<uint64_t> states = workspace.take<uint64_t>(4 * tiles);
    queue.fill(states.as<uint32_t>(), 0);
    return states;
  }
  return workspace.keep_zeros("look-back", 8 * round_up(tiles + 1, 1024)).as<uint64_t>();
}

bool suits_any_lookback(const Traits& traits) {
  return !traits.groups_may_wait && traits.target != Target::mali;
}

}  // namespace clkit::detail
