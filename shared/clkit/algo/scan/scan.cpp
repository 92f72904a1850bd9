// On a GPU the scan of one dense line is mostly one pass. So is that of enough lines
// to fill the device. Any other totals each tile, scans the totals, and then scans each tile from its total.

#include <clkit/algo/scan/scan.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/teams.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

constexpr size_t longest_band = 1 << 30;

struct Job {
  Formula formula;
  size_t axis;
  bool inclusive;
  const ScanOptions& options;
};

Event scan_checked(const Queue& queue, const Expression& in, size_t axis, const RawView& out, bool inclusive,
                   const ScanOptions& options);

std::vector<Axis> other_axes(const Job& job) {
  std::vector<Axis> others = job.formula.axes();
  others.erase(others.begin() + job.axis);
  return simplified(others, job.formula.lead_slot());
}

Event scan_by_teams(const Queue& queue, const TunedProgram& program, const Job& job) {
  constexpr size_t most_rounds = 16;
  const Formula& formula = job.formula;
  const RawView& out = formula.output();
  const std::vector<Axis> others = other_axes(job);
  const Axis along = formula.axes()[job.axis];
  // A band is not cut along its lines, so a GPU would have too few of them.
  const bool in_bands =
      program.group() == 1 && along.length <= longest_band && suits_bands(program, formula, along, others);
  Grid grid = in_bands ? Grid{formula.start(), others, along, {}, along.length}
                       : tiles_for_teams(program, formula, along, others, most_rounds);

  // In place, the old contents have been read anyway.
  const auto is_output = [&](const RawView& array) { return array.buffer.overlaps(out.buffer); };
  grid.streams = program["STREAM_MIB"] > 0 && out.size() >= (program["STREAM_MIB"] << 20) / out.type().size &&
                 std::none_of(formula.arrays().begin(), formula.arrays().end(), is_output);
  if (in_bands) {
    const size_t width = join_into_bands(program, formula, grid);
    return formula.run(queue, program, "scan_bands", grid, formula.stored_output(), width, job.inclusive);
  }

  const auto scan_tiles = [&](const RawBuffer& carries) {
    return formula.run(queue, program, "scan_tiles", grid, formula.stored_output(),
                       carries.whole().as(formula.stored()), job.inclusive);
  };
  // A line of one tile uses no carries, but llvmpipe would still load from a null pointer.
  if (along.length == grid.span) return scan_tiles(out.buffer);

  Workspace workspace(queue);
  const RawView totals = totals_of_jobs(workspace, out.type(), grid, row_slot);
  formula.run(queue, program, "total_tiles", grid, totals.buffer.whole().as(formula.stored()));
  const auto tiles = std::find_if(grid.axes.rbegin(), grid.axes.rend(),
                                  [](auto& axis) { return axis.step[column_slot] != 0; });
  scan_checked(queue, totals, tiles - grid.axes.rbegin(), totals, false, job.options);
  return scan_tiles(totals.buffer);
}

Event scan_columns(const Queue& queue, const TunedProgram& program, const Job& job) {
  const Axis along = job.formula.axes()[job.axis];
  Grid grid{job.formula.start(), other_axes(job), along, {}, along.length};
  grid.row = grid.axes[0];
  grid.axes[0] = grid.row.in_runs(program["BAND"], row_slot);
  grid.team = program.group();
  return job.formula.run(queue, program, "scan_columns", grid, job.formula.stored_output(), job.inclusive);
}

Event scan_rows(const Queue& queue, const TunedProgram& program, const Job& job) {
  const Axis along = job.formula.axes()[job.axis];
  Grid grid{job.formula.start(), other_axes(job), along, {}, along.length};
  grid.team = program.group();
  return job.formula.run(queue, program, "scan_rows", grid, job.formula.stored_output(), job.inclusive);
}

Event scan_by_lookback(const Queue& queue, const TunedProgram& program, const Job& job) {
  const size_t n = job.formula.output().size();
  const ElementType type = job.options.op.working_type(job.formula.output().type());
  const RawBuffer in = job.formula.arrays()[0].buffer.as(type), out = job.formula.output().buffer.as(type);
  const size_t tiles = count_tiles(program, n, type.size);
  Workspace workspace(queue);
  return queue.run(program.kernel("scan_tiles"), in_groups(program, tiles), in.whole(), in.offset(), n,
                   out.whole(), out.offset(), job.inclusive, lookback_states(queue, workspace, tiles));
}

bool is_one_dense_line(const Device&, const Job& job) {
  const RawView *in = job.formula.expression().as_array(), &out = job.formula.output();
  return in && in->type() == out.type() && out.size() == out.shape()[job.axis] && in->layout.is_dense() &&
         out.layout.is_dense();
}

/// Its few waves of groups are over sooner if their tiles are small.
bool is_short_dense_line(const Device& device, const Job& job) {
  return is_one_dense_line(device, job) && job.formula.output().size() <= 1 << 24;
}

/// Floats are left out: on these GPUs they are promised the same bits in every run.
bool is_long_line_of_integers(const Device& device, const Job& job) {
  const RawView& out = job.formula.output();
  return is_one_dense_line(device, job) && out.size() >= 1 << 16 && !out.type().is_floating() &&
         !job.formula.arrays()[0].buffer.overlaps(out.buffer);
}

bool is_along_rows(const Device&, const Job& job) {
  return job.formula.output().layout.strides[job.axis] == 1;
}

/// Each fills a group's tile, and together they fill the device.
bool has_many_long_rows(const Device& device, const Job& job) {
  const size_t length = job.formula.output().shape()[job.axis];
  return is_along_rows(device, job) && length >= 2048 && length <= longest_band &&
         job.formula.output().size() / length >= 2 * device.info().compute_units;
}

/// Enough long lines side by side to give each compute unit a band, but too few for a work-item each.
bool suits_columns(const Device& device, const Job& job) {
  const size_t length = job.formula.output().shape()[job.axis], units = device.info().compute_units;
  if (length < 128 || length > longest_band) return false;
  const size_t lines = job.formula.output().size() / length;
  if (lines < 24 * units || lines >= 1024 * units) return false;
  const Axis across = other_axes(job)[0];
  return across.length >= 24 && across.step[job.formula.lead_slot()] == 1;
}

using Table = KernelTable<Job>;

// A CPU writes an output of STREAM_MIB or more past its caches.
const Table::File teams{"scan_teams.cl", scan_by_teams},
    lookback{"scan_nvidia.cl", scan_by_lookback, groups_may_wait},
    any_lookback{"scan_gpu.cl", scan_by_lookback, suits_any_lookback}, rows{"scan_rows.cl", scan_rows};
const Table::Sizes long_rows{has_many_long_rows, "scan-long-rows"};
const Table table{
    "scan",
    "clkit/algo/scan/",
    {{"hopper",
      lookback,
      "GROUP=256 BYTES=112 AHEAD=64 CLKIT_PAUSE_NS=100",
      {is_short_dense_line, "scan-short"}},
     {"hopper", lookback, "GROUP=256 BYTES=208 AHEAD=64 CLKIT_PAUSE_NS=300", {is_one_dense_line}},
     {"volta", lookback, "GROUP=256 BYTES=176 AHEAD=32 CLKIT_PAUSE_NS=300", {is_one_dense_line}},
     {"nvidia", rows, "GROUP=256 BYTES=128 TEAMS=1", long_rows},
     {"nvidia",
      teams,
      "GROUP=256 BYTES=16 TEAMS=1 BAND=1 STREAM_MIB=0 AHEAD=1",
      {is_along_rows, "scan-rows"}},
     {"gpu", rows, "GROUP=256 BYTES=64 TEAMS=1", long_rows},
     {"gpu",
      {"scan_columns.cl", scan_columns},
      "GROUP=256 BYTES=128 BAND=32 TEAMS=1",
      {suits_columns, "scan-columns"}},
     {"gpu",
      any_lookback,
      "GROUP=128 BYTES=176 WINDOW=4 PATIENCE=1000",
      {is_long_line_of_integers, "scan-long"}},
     {"cpu", teams, "GROUP=1 BYTES=131072 TEAMS=0 BAND=256 STREAM_MIB=16"},
     {"mali", teams, "GROUP=64 BYTES=128 TEAMS=0 BAND=1 STREAM_MIB=0"},
     {"portable", teams, "GROUP=256 BYTES=32 TEAMS=1 BAND=1 STREAM_MIB=0"}}};

Event scan_checked(const Queue& queue, const Expression& in, size_t axis, const RawView& out, bool inclusive,
                   const ScanOptions& options) {
  const ElementType type = options.op.working_type(out.type());
  Defines defines = options.op.defines(type);
  defines.emplace_back("CLKIT_REPRODUCIBLE",
                       options.reproducible && type.is_floating() && queue.device().traits().groups_may_wait);
  const Job job{{queue.device(), in, out, type}, axis, inclusive, options};
  return job.formula.run_row(queue, table, job, defines);
}

Event scan(const Queue& queue, const Expression& in, const Axes& axis, const RawView& out, bool inclusive,
           const ScanOptions& options) {
  Checks checks(queue.device(), inclusive ? "inclusive_scan" : "exclusive_scan");
  checks.require_wide_number("out", out);
  checks.require_arithmetic(out.type());
  Shape shape = shape_of(checks, in);
  if (shape.empty()) shape = out.shape();  // an expression of numbers and the index
  const Expression inputs = checked(checks, in, shape);
  const RawView output = checks.writes("out", out, shape, InPlace::allowed);
  const size_t along = checks.axis_of(shape, axis);
  return output.size() == 0 ? Event() : scan_checked(queue, inputs, along, output, inclusive, options);
}

}  // namespace

void add_to(CallKey& key, const ScanOptions& options) {
  const auto& [op, reproducible] = options;
  key.add(op, reproducible);
}

}  // namespace detail

Event exclusive_scan(const Queue& queue, const Expression& in, const Axes& axis, const RawView& out,
                     const ScanOptions& options) {
  return detail::repeatable(detail::scan, queue, in, axis, out, false, options);
}

Event inclusive_scan(const Queue& queue, const Expression& in, const Axes& axis, const RawView& out,
                     const ScanOptions& options) {
  return detail::repeatable(detail::scan, queue, in, axis, out, true, options);
}

}  // namespace clkit
