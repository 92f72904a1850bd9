// The output is walked in its own order. An input that runs across that order is turned: read along its
// own rows, a square at a time.

#include <clkit/array/map.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/formula.hpp>
#include <clkit/array/staging.hpp>

#include <algorithm>
#include <functional>

namespace clkit {
namespace detail {
namespace {

// More bytes than these would not fit local memory.
constexpr size_t most_turned_bytes = 16;
// Shorter rows or sides, or smaller tiles, would leave much of a GPU's group idle.
constexpr size_t least_row = 16, least_ragged_row = 64, least_side = 32, least_tile = 768;
constexpr size_t least_run = 24, tile_bytes = 16 << 10, least_fitted = 1 << 20;
// Below this, a row is not worth a vector of a CPU, nor a sector of a GPU.
constexpr size_t short_row = 8;
// So many stay in a CPU's first cache.
constexpr size_t cached_elements = 2048;
// A CPU's core fetches ahead only along a longer run of bytes, which matters once its own caches overflow.
constexpr size_t longest_unforeseen = 1024, uncached_bytes = 4 << 20;
// An output this large would only push the inputs out of a CPU's caches.
constexpr size_t streaming_bytes = 16 << 20;

struct Job {
  explicit Job(Formula what) : formula(std::move(what)), axes(simplified(formula.axes(), output_slot)) {
    if (axes.empty()) axes.emplace_back();
    const Target target = formula.device().traits().target;
    const bool has_groups = target != Target::cpu && target != Target::mali;
    for (size_t k = 0; k < formula.arrays().size(); ++k) turn_if_across(k, has_groups);

    if (turned && has_groups) fit_tiles();
    const size_t side = turned ? std::min(axes[0].length, axes[1].length) : axes[0].length;
    const bool is_narrow = turned ? side < least_side && tile_columns == 0
                                  : axes.size() > 1 && side < least_ragged_row && !is_aligned();
    by_elements = is_narrow && has_groups;
    if (by_elements) choose_lanes_axis();
    formula.prefer_narrow_places();
    // A CPU interleaves a few long rows quicker by elements than by small squares.
    const bool interleaves = turned && formula.expression().as_array() && axes[1].length >= least_tile;
    if (target == Target::cpu && axes.size() > 1 && side >= short_row && !interleaves)
      formula.limit_lanes(side);
  }

  /// Takes a short side whole, and of the other as much as fits. The kernel is then compiled for those, which
  /// only a large job repays.
  void fit_tiles() {
    const size_t columns = axes[0].length, rows = axes[1].length, shorter = std::min(columns, rows);
    const size_t room = tile_bytes / std::max<size_t>(turned_bytes, 4);
    // Lines along a narrow side must follow on from each other.
    const bool has_long_runs =
        (columns >= least_run || axes[1].step[output_slot] == columns) &&
        (rows >= least_run || axes[0].step[first_array_slot + __builtin_ctz(turned)] == rows);
    if (formula.output().size() < least_fitted || !has_long_runs || columns * rows < least_tile ||
        shorter * least_side > room || shorter % (2 * least_side) == 0)
      return;
    size_t longer = least_side;
    while (2 * longer * shorter <= room) longer *= 2;
    // Of a few tiles, the last would be mostly empty.
    if (const size_t length = std::max(columns, rows), tiles = divide_up(length, longer); tiles <= 3)
      longer = round_up(divide_up(length, tiles), least_row);
    const bool fits_whole = columns * rows <= room;
    tile_columns = fits_whole || columns == shorter ? columns : longer;
    tile_rows = fits_whole || columns != shorter ? rows : longer;
  }

  void turn_if_across(size_t k, bool has_groups) {
    const size_t slot = first_array_slot + k, bytes = formula.arrays()[k].type().size;
    const auto with_step = [&](size_t step) {
      return std::find_if(axes.begin(), axes.end(),
                          [&](const Axis& axis) { return axis.step[slot] == step; });
    };
    auto own = with_step(1);
    if (axes[0].step[slot] <= 1 || own == axes.end() || turned_bytes + bytes > most_turned_bytes) return;
    // Rows of less than a sector make no tile, but the axis along which they follow each other may. Its tiles
    // then share sectors through the cache.
    const auto next = with_step(own->length);
    if (has_groups && turned == 0 && own->length < short_row && next != axes.end() && next != axes.begin() &&
        std::min(next->length, axes[0].length) >= least_side && formula.output().size() >= least_fitted) {
      std::rotate(axes.begin() + 1, own, own + 1);
      own = with_step(axes[1].length);
      shares_sectors = true;
    } else if (shares_sectors && own == axes.begin() + 2 && next == axes.begin() + 1) {
      own = next;
    }
    if (turned != 0 && own != axes.begin() + 1) return;
    std::rotate(axes.begin() + 1, own, own + 1);
    turned |= 1 << k;
    turned_bytes += bytes;
  }

  /// A vector's lanes share the cost of locating a job. They may lie along any axis that is long enough, and
  /// so far out that neighbouring work-items still touch neighbouring elements.
  void choose_lanes_axis() {
    const size_t lanes = formula.lanes();
    if (axes.size() == 2 && !turned) split_outer_axis(4 * lanes);
    // Rows of less than a sector must follow each other. The lanes may then take the turned axis.
    const bool turns_back = turned && axes[0].length < short_row;
    if (turns_back) axes = simplified(axes, output_slot);
    for (size_t axis = 1; axis < axes.size(); ++axis) {
      const Axis& along = axes[axis];
      if (along.step[output_slot] < least_side || (along.length % lanes != 0 && along.length < 4 * lanes))
        continue;
      lanes_axis = axis;
      if (turns_back && along.step[first_array_slot + __builtin_ctz(turned)] == 1) break;
    }
    if (lanes_axis == 0) formula.limit_lanes(1);
  }

  /// By one of its factors, if that leaves a part of this length with steps far enough for lanes.
  void split_outer_axis(size_t least_length) {
    const Axis whole = axes.back();
    const size_t first = divide_up(least_side, whole.step[output_slot]);
    for (size_t run = first; first > 1 && run <= 1024 && run * least_length <= whole.length; ++run) {
      if (whole.length % run != 0) continue;
      axes.back().length = run;
      return axes.push_back(whole.in_runs(run, column_slot));
    }
  }

  /// Whether a CPU would wait for memory at the start of each row.
  bool has_scattered_rows() const {
    const size_t bytes = formula.output().type().size, length = axes[0].length;
    if (formula.device().traits().target != Target::cpu || turned || axes.size() == 1 || length < short_row ||
        length * bytes > longest_unforeseen || formula.output().size() < uncached_bytes / bytes)
      return false;
    const auto jumps = [&](size_t slot) { return axes[0].step[slot] == 1 && axes[1].step[slot] > length; };
    for (size_t k = 0; k < formula.arrays().size(); ++k) {
      if (jumps(first_array_slot + k)) return true;
    }
    return jumps(output_slot);
  }

  Grid grid(size_t span) const { return grid(span, span); }
  /// Jobs that are rows of `span` elements, or tiles of `row_span` of those.
  Grid grid(size_t span, size_t row_span) const {
    Grid grid{formula.start(), axes, axes[0], turned ? axes[1] : Axis{}, span};
    grid.axes[0] = axes[0].in_runs(span, column_slot);
    if (turned) grid.axes[1] = axes[1].in_runs(row_span, row_slot);
    return grid;
  }

  /// Whether each array's rows, or a turned one's columns, are whole and aligned vectors, or one value.
  bool is_aligned() const {
    const Place start = formula.start();
    const auto fits = [&](size_t slot, const Axis& along) {
      size_t offsets = start[slot] | along.length;
      for (const Axis& axis : axes) offsets |= &axis == &along ? 0 : axis.step[slot];
      return along.step[slot] == 0 || (along.step[slot] == 1 && offsets % formula.lanes() == 0);
    };
    for (size_t k = 0; k < formula.arrays().size(); ++k) {
      if (!fits(first_array_slot + k, axes[turned >> k & 1])) return false;
    }
    return fits(output_slot, axes[0]);
  }

  Formula formula;
  std::vector<Axis> axes;  // the output runs along the first, and the turned inputs along the second
  unsigned turned = 0;     // a bit for each array
  size_t turned_bytes = 0;
  bool shares_sectors = false;             // tiles do so along the third axis
  size_t tile_columns = 0, tile_rows = 0;  // 0 for the row's squares
  bool by_elements;                        // and so nothing is turned but in the cache
  size_t lanes_axis = 0;                   // with by_elements; 0 if there is only one lane
};

struct Launch {
  const char* kernel;
  Grid grid;
};

/// Long rows are cut into runs, and the turned axis comes before those, so a group uses all that it reads.
Launch by_elements(const TunedProgram& program, const Job& job) {
  constexpr size_t longest_run = 32;
  const size_t length = job.axes[0].length;
  const size_t run = divide_up(length, divide_up(length, longest_run));
  const size_t lanes = job.formula.lanes();
  Grid grid{job.formula.start(), job.axes, job.axes[job.lanes_axis], job.axes[0], lanes};
  grid.jobs_each = program["RUN"];
  if (job.lanes_axis > 0) grid.axes[job.lanes_axis] = grid.column.in_runs(lanes, column_slot);
  // An axis too many takes more launches, which only a large job repays.
  if (length > 2 * longest_run && (grid.axes.size() < most_axes || grid.jobs() >= least_fitted)) {
    grid.axes[0] = grid.row.in_runs(1, row_slot);
    grid.axes[0].length = run;
    grid.axes.insert(grid.axes.begin() + 2, grid.row.in_runs(run, row_slot));
  }
  return {"map_rows", grid};
}

Launch on_gpu(const TunedProgram& program, const Job& job) {
  if (!job.turned) {
    Grid grid = job.grid(job.formula.lanes());
    grid.jobs_each = program["RUN"];
    return {"map_rows", grid};
  }
  if (!program["STAGED"]) return {"map_blocks", job.grid(4)};
  Grid grid = job.tile_columns > 0 ? job.grid(job.tile_columns, job.tile_rows) : job.grid(program["TILE"]);
  grid.team = program.group();
  if (job.shares_sectors) std::rotate(grid.axes.begin(), grid.axes.begin() + 2, grid.axes.begin() + 3);
  return {job.is_aligned() ? "map_aligned_tiles" : "map_tiles", grid};
}

/// Rows of a few elements are all overhead. The jobs then run down the next longer axis, in stretches that
/// stay in the first cache until the jobs beside them have come.
std::optional<Grid> down_short_rows(const Job& job) {
  size_t axis = 0;
  while (axis < job.axes.size() && job.axes[axis].length < short_row) ++axis;
  if (job.turned || axis == 0 || axis == job.axes.size()) return std::nullopt;
  const size_t span = std::max(cached_elements / job.axes[axis].step[output_slot], 4 * short_row);
  Grid grid{job.formula.start(), job.axes, job.axes[axis], {}, span};
  grid.axes[axis] = grid.column.in_runs(span, column_slot);
  return grid;
}

Launch on_cpu(const TunedProgram& program, const Job& job) {
  // Too thin for a square of vectors, a tile may be as long as stays in the first cache.
  const size_t side = job.turned ? std::min(job.axes[0].length, job.axes[1].length) : 0;
  const size_t tile = job.turned && side < job.formula.lanes() ? cached_elements / side : program["TILE"];
  Grid grid = down_short_rows(job).value_or(job.grid(job.turned ? tile : program["RUN"]));
  const size_t elements = std::min(grid.span, grid.column.length) * std::min(grid.span, grid.row.length);
  grid.jobs_each = divide_up(program["RUN"], elements);
  // A cache line that is only partly streamed is slow.
  const bool has_whole_lines =
      grid.column.length % job.formula.lanes() == 0 || grid.column.length >= 64 * job.formula.lanes();
  grid.streams =
      has_whole_lines && job.formula.output().size() >= streaming_bytes / job.formula.output().type().size;
  if (grid.axes[0].length == 1) grid.axes.erase(grid.axes.begin());
  return {job.turned ? "map_blocks" : "map_rows", grid};
}

using Table = KernelTable<Job, Launch (*)(const TunedProgram&, const Job&)>;

bool is_narrow(const Device&, const Job& job) { return job.by_elements && job.lanes_axis == 0; }
bool has_far_lanes(const Device&, const Job& job) { return job.lanes_axis > 0; }
bool is_wide(const Device&, const Job& job) { return job.turned_bytes > 4 && !job.by_elements; }
bool is_copy(const Device& device, const Job& job) {
  return job.formula.expression().as_array() && !is_wide(device, job) && !job.by_elements;
}
/// Its tiles share sectors of the output, which suffers least if a tile is written quickly.
bool is_ragged_copy(const Device& device, const Job& job) {
  const size_t row_bytes = job.turned ? job.axes[1].step[output_slot] * job.turned_bytes : 0;
  return is_copy(device, job) && job.tile_columns == 0 && row_bytes % 32 != 0;
}
/// Lines of 256 would leave a third of its group idle.
bool is_fitted_copy(const Device& device, const Job& job) {
  return is_copy(device, job) && job.tile_columns > 0 && std::max(job.tile_columns, job.tile_rows) != 256 &&
         !job.is_aligned();
}
bool is_other(const Device& device, const Job& job) {
  return !is_copy(device, job) && !is_wide(device, job) && !job.by_elements;
}

bool is_large_and_straight(const Device&, const Job& job) {
  return !job.turned && !job.by_elements && job.formula.output().size() >= 1 << 22;
}

// A work-item does RUN vectors of a row, or on a CPU that many elements. A square's side is TILE: a group
// turns it in local memory if it is STAGED, and else a work-item in its registers.
const Table& table() {
  const Table::File gpu{"map_gpu.cl", on_gpu}, narrow{"map_gpu.cl", by_elements}, cpu{"map_cpu.cl", on_cpu};
  const Table::Sizes copies{is_copy, "transpose"}, wide{is_wide, "transpose-wide"}, others{is_other};
  static const Table rows{
      "add",
      "clkit/array/",
      {{"nvidia", gpu, "GROUP=256 RUN=1 TILE=64 STAGED=1", others},
       {"nvidia", gpu, "GROUP=512 RUN=1 TILE=64 STAGED=1", {is_ragged_copy, "transpose"}},
       {"nvidia", gpu, "GROUP=384 RUN=1 TILE=64 STAGED=1", {is_fitted_copy, "transpose"}},
       {"nvidia", gpu, "GROUP=256 RUN=1 TILE=64 STAGED=1", copies},
       {"mali", gpu, "GROUP=64 RUN=1 TILE=4 STAGED=0", {is_copy, "transpose-mali"}},
       {"mali", gpu, "GROUP=64 RUN=1 TILE=4 STAGED=0"},
       {"cpu", cpu, "GROUP=1 RUN=65536 TILE=64", others},
       {"cpu", cpu, "GROUP=1 RUN=65536 TILE=128", copies},
       {"cpu", cpu, "GROUP=1 RUN=65536 TILE=64", wide},
       {"gpu", gpu, "GROUP=256 RUN=4 TILE=32 STAGED=1", {is_large_and_straight, "map-large"}},
       {"portable", narrow, "GROUP=256 RUN=4 TILE=1 STAGED=0", {is_narrow, "map-narrow"}},
       {"portable", narrow, "GROUP=256 RUN=1 TILE=1 STAGED=0", {has_far_lanes, "map-far-lanes"}},
       {"portable", gpu, "GROUP=256 RUN=1 TILE=32 STAGED=1", others},
       {"portable", gpu, "GROUP=256 RUN=1 TILE=32 STAGED=1", copies},
       {"portable", gpu, "GROUP=256 RUN=1 TILE=32 STAGED=1", wide}}};
  return rows;
}

using StandIn = std::function<RawBuffer(const RawView&)>;

/// A CPU would turn or gather a small input again each time that it repeats. So that gets a stand-in, which
/// lies in the output's order.
void put_in_order(RawView& array, const RawView& output, const StandIn& stand_in) {
  constexpr size_t least_output = 1 << 17, least_repeats = 4;
  if (output.size() < least_output) return;
  const std::vector<size_t> order = memory_order(output.layout);
  RawView once = array.permuted(order);
  for (size_t axis = 0; axis < order.size(); ++axis) {
    if (once.layout.strides[axis] == 0) once = once.sliced(axis, 0, 1);
  }
  if (output.size() < least_repeats * once.size() || once.layout.strides.back() <= 1) return;
  array.buffer = stand_in(once);
  const std::vector<size_t> steps = dense_strides(once.shape());
  for (size_t axis = 0; axis < order.size(); ++axis)
    array.layout.strides[order[axis]] = once.shape()[axis] == 1 ? 0 : steps[axis];
}

/// Nothing if the output is empty.
std::optional<Job> checked_job(Checks checks, const Expression& expression, const char* name,
                               const RawView& out, const StandIn& stand_in) {
  Shape shape = shape_of(checks, expression);
  if (out.rank() != 1 || shape.size() <= 1)
    shape = checks.common_shape({{"the input", shape}, {name, out.shape()}});
  if (!out.type().known() || out.type().size > 16)
    checks.refuse(concat(name, " holds ", out.type().name(), ", which is not a number"));
  checks.require_arithmetic(out.type());
  Expression inputs = checked(checks, expression, shape);
  RawView output = checks.writes(name, out, shape, InPlace::allowed);
  if (output.size() == 0) return std::nullopt;
  for (Operand& operand : inputs.operands) {
    if (operand.array && checks.device().traits().target == Target::cpu)
      put_in_order(*operand.array, output, stand_in);
  }
  return Job({checks.device(), std::move(inputs), std::move(output), bits_of(out.type().size)});
}

Table::Choice compile(const Job& job) {
  return job.formula.compile(table(), job,
                             {{"TURNED", job.by_elements ? 0 : job.turned},
                              {"ROWS_AHEAD", job.has_scattered_rows() ? 8 : 0},
                              {"TILE_COLUMNS", job.tile_columns},
                              {"TILE_ROWS", job.tile_rows}});
}

/// The same bytes as unsigned integers. An element that is not one of those gets a last axis.
RawView as_bits(const RawView& view) {
  const size_t size = view.type().size, unit = std::min<size_t>(size & -size, 16);
  Layout layout = view.layout;
  if (unit != size) {
    for (size_t& stride : layout.strides) stride *= size / unit;
    layout.shape.push_back(size / unit);
    layout.strides.push_back(1);
  }
  return {view.buffer.as(bits_of(unit)), layout};
}

Event plan_map(const Queue& queue, const char* algorithm, const Expression& expression, const char* name,
               const RawView& out) {
  std::optional<Staging> staging;  // made only if needed, since other threads would wait for it
  const std::optional<Job> job = checked_job(
      {queue.device(), algorithm}, expression, name, out,
      [&](const RawView& array) { return (staging ? *staging : staging.emplace(queue)).input(array); });
  if (!job) return {};
  return with_fallback(queue, [&] {
    const Table::Choice choice = compile(*job);
    const Launch launch = choice.launcher(choice.program, *job);
    return job->formula.run(queue, choice.program, launch.kernel, launch.grid, job->formula.stored_output());
  });
}

Event plan_copy(const Queue& queue, const RawView& from, const RawView& to) {
  Checks checks(queue.device(), "copy");
  const Shape& shape = to.rank() == 1 && from.rank() > 1 ? from.shape() : to.shape();
  const RawView source = checks.reads("from", from, shape, shape.size());
  const RawView target = checks.writes("to", to, shape, InPlace::allowed);
  if (from.type() == to.type() && from.is_bfloat16 == to.is_bfloat16)
    return plan_map(queue, "copy", as_bits(source), "to", as_bits(target));
  if (from.type().width != to.type().width)
    checks.refuse(concat("there is no conversion from ", from.type().name(), " to ", to.type().name()));
  return plan_map(queue, "copy", Expression("from", {{"from", source}}), "to", target);
}

}  // namespace

Event map_as(const char* algorithm, const Queue& queue, const Expression& expression, const char* name,
             const RawView& out) {
  return repeatable(plan_map, queue, algorithm, expression, name, out);
}

std::string explain_map(const char* algorithm, const Device& device, const Expression& expression,
                        const char* name, const RawView& out) {
  std::string text;
  const std::optional<Job> job =
      checked_job({device, algorithm}, expression, name, out, [&](const RawView& array) {
        text += concat("An input of ", array.size(),
                       " elements repeats, so it is first copied into the output's order.\n");
        return RawBuffer(device, array.type(), array.size());
      });
  if (!job) return "The result is empty, so nothing is launched.";
  const Table::Choice choice = compile(*job);
  const Launch launch = choice.launcher(choice.program, *job);
  const std::vector<Grid> parts = launch.grid.launches();
  const size_t span = launch.grid.span, units = device.info().compute_units;
  const size_t groups = divide_up(parts[0].work_items(), choice.program.group());

  text += concat("1. Axes. The ", out.rank(), " axes of ", describe(out.shape()), " merge into ",
                 job->axes.size(), ", innermost first:\n");
  for (const Axis& axis : job->axes) {
    std::vector<size_t> strides(&axis.step[first_array_slot],
                                &axis.step[first_array_slot] + job->formula.arrays().size());
    strides.push_back(axis.step[output_slot]);
    text += format("     length %-12zu strides %s\n", axis.length, join(strides).c_str());
  }
  text += concat(
      "2. Kernel. ", launch.kernel,
      job->by_elements
          ? ": the rows or the tiles would be narrow, so neighbouring jobs take neighbouring elements"
      : job->turned ? concat(": an input runs across the output's rows, so a job is a tile of ",
                             job->tile_rows > 0 ? job->tile_rows : span, " x ", span)
                    : concat(": the rows are walked in the output's order, so a job is a run of ", span),
      ".\n3. Width. Vectors of ", job->formula.lanes(),
      job->is_aligned() ? ", which divides the lengths, strides and offsets"
                        : " where they are aligned: that does not divide every length, stride and offset",
      ".\n4. Group. ", choice.program.group(), " of at most ", device.info().max_group_size,
      " work-items, from the tuning row for this device.\n5. Grid. ", parts[0].jobs(), " jobs, in ", groups,
      " groups: ", format("%.1f", 1.0 * groups / units), " for each of the ", units, " compute units.");
  if (parts.size() > 1) text += concat("\n   That is the first of ", parts.size(), " launches.");
  return text;
}

}  // namespace detail

Event map(const Queue& queue, const Expression& expression, const RawView& out) {
  return detail::map_as("map", queue, expression, "out", out);
}

Event copy(const Queue& queue, const RawView& from, const RawView& to) {
  return detail::repeatable(detail::plan_copy, queue, from, to);
}

}  // namespace clkit
