// One array is indexed, and the other, the plain one, is walked in its own order.

#include <clkit/algo/gather/gather.hpp>

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/array/formula.hpp>
#include <clkit/array/map.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

enum Move { gathers, scatters, adds };
const char* const names[] = {"gather", "scatter", "scatter_add"};

/// The formula gives the indices, and its output is the plain array. The row slot walks the indexed one.
struct Job {
  Job(Move how, Formula indices, const RawView& array, size_t axis, size_t index_axes)
      : move(how),
        formula(std::move(indices)),
        indexed(array.buffer),
        dense_size(array.layout.is_dense() ? array.size() : 0),
        length(array.shape()[axis]),
        stride(array.layout.strides[axis]),
        start(formula.start()),
        element(move == adds ? Operator::sum().working_type(array.type()) : bits_of(array.type().size)) {
    formula.reaches(indexed);
    formula.prefer_narrow_places();
    start[row_slot] = indexed.offset();
    std::vector<Axis> all = formula.axes();
    // `i` counts the indices alone.
    const size_t behind = element_count({array.shape().begin() + axis + 1, array.shape().end()});
    for (size_t number = 0; number < all.size(); ++number) {
      const bool is_shared = number < axis || number >= axis + index_axes;
      all[number].step[index_slot] = is_shared ? 0 : all[number].step[index_slot] / behind;
      if (is_shared)
        all[number].step[row_slot] = array.layout.strides[number < axis ? number : number + 1 - index_axes];
    }
    axes = simplified(std::move(all), output_slot);
    if (axes.empty()) axes.emplace_back();
    while (move != adds && element.size < 16 && can_pair()) pair_elements();
  }

  /// Whether the innermost axis is a row that has one index.
  bool has_rows() const { return axes[0].step[row_slot] != 0; }

  bool can_pair() const {
    size_t offsets = axes[0].length | stride | start[output_slot] | start[row_slot];
    for (size_t axis = 1; axis < axes.size(); ++axis)
      offsets |= axes[axis].step[output_slot] | axes[axis].step[row_slot];
    return axes[0].step[output_slot] == 1 && axes[0].step[row_slot] == 1 && offsets % 2 == 0;
  }

  /// Moves two elements as one of twice the size.
  void pair_elements() {
    element = bits_of(2 * element.size);
    axes[0].length /= 2, stride /= 2;
    for (const Slot slot : {output_slot, row_slot}) {
      start[slot] /= 2;
      for (size_t axis = 1; axis < axes.size(); ++axis) axes[axis].step[slot] /= 2;
    }
  }

  RawBuffer as_elements(const RawBuffer& buffer) const {
    const RawBuffer bytes = buffer.as(element_type<uint8_t>).whole();
    return bytes.slice(0, bytes.size() / element.size * element.size).as(element);
  }

  Move move;
  Formula formula;
  RawBuffer indexed;
  size_t dense_size;      // of the indexed array, or 0 if it is not dense
  size_t length, stride;  // of the indexed axis
  Place start;
  ElementType element;
  std::vector<Axis> axes;
};

Event launch(const Queue& queue, const TunedProgram& program, const Job& job,
             const Buffer<uint32_t>& strays) {
  Grid grid{job.start, job.axes, {}, {}};
  if (job.has_rows() && program["RUN"] > 1) {
    grid.column = job.axes[0];
    grid.span = std::min(program["RUN"], grid.column.length);
    grid.axes[0] = grid.column.in_runs(grid.span, column_slot);
  }
  grid.jobs_each = program["RUN"] / grid.span;
  if (program["OWNERS"] && job.move != gathers) {
    grid.team = std::min<size_t>(queue.device().info().compute_units, divide_up(grid.jobs(), grid.jobs_each));
    grid.jobs_each = std::min<size_t>(grid.jobs(), UINT32_MAX);
  }
  return job.formula.run(queue, program, names[job.move], grid, job.as_elements(job.formula.output().buffer),
                         job.as_elements(job.indexed), job.length, job.stride, strays.whole(),
                         strays.offset());
}

Event add_in_groups(const Queue& queue, const TunedProgram& program, const Job& job,
                    const Buffer<uint32_t>& strays) {
  Grid grid{job.start, job.axes, job.axes.back(), {}, program["RUN"]};
  grid.axes.back() = grid.column.in_runs(grid.span, column_slot);
  // A group should add more to its sums than it takes to add those to the result.
  const size_t filling = program["GROUPS"] * queue.device().info().compute_units * program.group();
  grid.jobs_each =
      std::max(divide_up(grid.jobs(), filling), divide_up(4 * job.dense_size, program.group() * grid.span));
  return job.formula.run(queue, program, "scatter_add", grid, job.as_elements(job.formula.output().buffer),
                         job.as_elements(job.indexed), job.length, job.stride, strays.whole(),
                         strays.offset(), job.start[row_slot], job.dense_size);
}

template <size_t Bytes>
bool adds_many_to_few(const Device&, const Job& job) {
  return job.move == adds && job.dense_size > 0 && job.dense_size * job.element.size <= Bytes &&
         job.formula.output().size() >= 64 * std::max<size_t>(job.dense_size, 1024);
}

using Table = KernelTable<Job, decltype(&launch)>;

// A job is up to RUN elements of a row. With OWNERS, each work-item of a scatter sees every job, and does
// those whose indices it owns. SUMS is the bytes of local memory that a group adds to first.
const Table::File moves{"gather.cl", launch}, in_sums{"gather.cl", add_in_groups};
// clang-format off
const Table table{"gather", "clkit/algo/gather/", {
    {"nvidia", in_sums, "GROUP=1024 RUN=8 OWNERS=0 SUMS=49152 GROUPS=2", {adds_many_to_few<49152>, "scatter-few"}},
    {"gpu", in_sums, "GROUP=256 RUN=4 OWNERS=0 SUMS=16384 GROUPS=4", {adds_many_to_few<16384>, "scatter-few"}},
    {"cpu", moves, "GROUP=1 RUN=16384 OWNERS=1"},
    {"portable", moves, "GROUP=256 RUN=1 OWNERS=0"}}};
// clang-format on

void check_types(const Checks& checks, Move move, const RawView& in, const Expression& indices,
                 const RawView& out) {
  const ElementType type = in.type();
  if (indices.as_array() &&
      (!indices.as_array()->type().is_integer() || indices.as_array()->type().width > 1))
    checks.refuse(concat("the indices must be integers, not ", indices.as_array()->type().name()));
  checks.require_type("out", out, {type});
  if (type.size != bits_of(type.size).size)
    checks.refuse(concat("an element has 1, 2, 4, 8 or 16 bytes, not ", type.size));
  if (move != adds) return;
  checks.require_wide_number("in", in);
  checks.require_arithmetic(type);
  if (type.size == 8 && !checks.device().has_extension("cl_khr_int64_base_atomics"))
    throw Unsupported(concat("scatter_add of ", type.name(), " needs 64-bit atomics, which ",
                             checks.device().name(), " lacks"));
}

/// The shape of the indices. If they have no arrays, it is what is left of the plain array's.
Shape shape_of_indices(const Checks& checks, const Expression& indices, const RawView& plain, size_t before,
                       size_t after) {
  const auto is_array = [](const Operand& operand) { return operand.array.has_value(); };
  if (std::any_of(indices.operands.begin(), indices.operands.end(), is_array) ||
      plain.rank() < before + after)
    return shape_of(checks, indices);
  return {plain.shape().begin() + before, plain.shape().end() - after};
}

/// The indices broadcast to `shape`, which has `after` further axes behind theirs.
Expression beside_rows(Expression indices, const Shape& shape, size_t after) {
  for (Operand& operand : indices.operands) {
    if (!operand.array) continue;
    Shape with_ones = operand.array->shape();
    with_ones.resize(with_ones.size() + after, 1);
    operand.array = operand.array->reshaped(with_ones).broadcast_to(shape);
  }
  return indices;
}

Event move_elements(Move move, const Queue& queue, const RawView& in, const Expression& indices,
                    const RawView& out, const Axes& axes, const Buffer<uint32_t>& strays) {
  Checks checks(queue.device(), names[move]);
  check_types(checks, move, in, indices, out);
  const RawView& indexed = move == gathers ? in : out;
  const size_t axis = checks.axis_of(indexed.shape(), axes), after = indexed.rank() - axis - 1;
  const Shape own = shape_of_indices(checks, indices, move == gathers ? out : in, axis, after);
  Shape shape = indexed.shape();
  shape.insert(shape.erase(shape.begin() + axis), own.begin(), own.end());

  const Expression inputs = checked(checks, indices, own);
  const RawView source =
      move == gathers ? checks.reads("in", in) : checks.reads("in", in, shape, shape.size());
  const RawView target = checks.writes("out", out, move == gathers ? shape : out.shape());
  checks.writes("strays", strays, {1});
  Event cleared = queue.fill(strays, 0);
  if (element_count(shape) == 0) return cleared;

  // A negative index becomes a huge one.
  const Encoding as_index{"(ulong)(long)(value)"};
  const Job job(move,
                {queue.device(), beside_rows(inputs, shape, after), move == gathers ? target : source,
                 element_type<uint64_t>, as_index},
                indexed, axis, own.size());
  return job.formula.run_row(queue, table, job,
                             {{"ELEMENT_TYPE", job.element.name()}, {"ADDS", move == adds}}, strays);
}

void move_and_report(Move move, const Queue& queue, const RawView& in, const Expression& indices,
                     const RawView& out, const Axes& axes) {
  const auto run = [&](const Buffer<uint32_t>& strays) {
    move_elements(move, queue, in, indices, out, axes, strays);
  };
  if (fetch_result<uint32_t>(queue, run) == 0) return;

  const Checks checks(queue.device(), names[move]);
  const Shape& shape = (move == gathers ? in : out).shape();
  const size_t axis = checks.axis_of(shape, axes);
  Workspace workspace(queue);
  const Shape own =
      shape_of_indices(checks, indices, move == gathers ? out : in, axis, shape.size() - axis - 1);
  const Buffer<int64_t> all = workspace.take<int64_t>(element_count(own));
  map(queue, indices, view(all, own));
  const size_t first = argmax(queue, {"(ulong)index >= length", {{"index", all}, {"length", shape[axis]}}});
  throw InputError(
      concat(names[move], ": index number ", first, " is ", queue.download(all.slice(first, 1))[0],
             ", but axis ", axis, " of ", move == gathers ? "in" : "out", " has ", shape[axis],
             " elements. Such indices were passed over."),
      CL_INVALID_VALUE);
}

}  // namespace
}  // namespace detail

void gather(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
            const Axes& axis) {
  detail::move_and_report(detail::gathers, queue, in, indices, out, axis);
}

Event gather(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
             const Axes& axis, const Buffer<uint32_t>& strays) {
  return detail::move_elements(detail::gathers, queue, in, indices, out, axis, strays);
}

void scatter(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
             const Axes& axis) {
  detail::move_and_report(detail::scatters, queue, in, indices, out, axis);
}

Event scatter(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
              const Axes& axis, const Buffer<uint32_t>& strays) {
  return detail::move_elements(detail::scatters, queue, in, indices, out, axis, strays);
}

void scatter_add(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
                 const Axes& axis) {
  detail::move_and_report(detail::adds, queue, in, indices, out, axis);
}

Event scatter_add(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
                  const Axes& axis, const Buffer<uint32_t>& strays) {
  return detail::move_elements(detail::adds, queue, in, indices, out, axis, strays);
}

}  // namespace clkit
