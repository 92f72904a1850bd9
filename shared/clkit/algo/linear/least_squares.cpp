// Least squares by QR. A tall problem is first made short: reflections change no residual, so a run of rows
// of [a b] may be replaced by its R. All the runs are factored at once.

#include <clkit/algo/linear/common.hpp>

namespace clkit {
namespace {

using namespace detail;

/// The rows of a run: on a CPU what its cache holds, and on a GPU what a group does, unless that would hardly
/// shorten the problem. Groups that may wait for each other share many more.
size_t run_length(const Device& device, size_t count, size_t rows, size_t columns, ElementType type) {
  if (device.traits().groups_may_wait && count * rows <= 256 * device.info().compute_units) return rows;
  if (!device.traits().cpu) return columns > 16 && 3 * columns <= 256 ? 256 : 1024;
  return std::max(4 * columns, std::min<size_t>((256 << 10) / type.size / columns - 1, 1024) / 2 * 2);
}

/// Matrices of `rows` rows that are still to be written, and zeros up to a whole number of runs.
RawView padded(const Queue& queue, Workspace& workspace, ElementType type, const Shape& shape, size_t run) {
  const size_t count = shape[0], rows = shape[1] > run ? round_up(shape[1], run) : shape[1],
               columns = shape[2];
  // The matrices lie one below the other, so that all their runs are the same step apart.
  RawView all = new_matrices(queue, &workspace, type, {1, count * rows, columns});
  all.layout = Layout({count, rows, columns}, {rows, 1, all.layout.strides[2]});
  if (rows > shape[1]) map(queue, {"value", {{"value", 0}}}, all.sliced(1, shape[1], rows));
  return all;
}

/// The R of [a b], by batches of QR.
RawView factor_runs(const Queue& queue, Workspace& workspace, const RawView& a, const RawView& b) {
  const size_t count = count_of(a), m = rows_of(a), n = columns_of(a), columns = n + columns_of(b);
  size_t run = run_length(queue.device(), count, m, columns, a.type());
  RawView rest = padded(queue, workspace, a.type(), {count, m, columns}, run);
  copy(queue, a, block(rest, 0, m, 0, n));
  copy(queue, b, block(rest, 0, m, n, columns));
  for (;;) {
    const size_t runs = divide_up(rows_of(rest), run), length = rows_of(rest) / runs;
    const RawView pieces =
        rest.with(Layout({count * runs, length, columns}, {length, 1, rest.layout.strides[2]}));
    const Reflections qr = Reflections::of(queue, &workspace, pieces);
    qr.factor(queue, false);
    if (runs == 1) return qr.r;
    // A run that began in the middle of a triangle would mix large rows into small ones, and lose accuracy.
    run = run_length(queue.device(), count, runs * columns, columns, a.type()) / columns * columns;
    rest = padded(queue, workspace, a.type(), {count, runs * columns, columns}, run);
    copy(queue, with_batch(qr.r, {count, runs}),
         rest.sliced(1, 0, runs * columns).reshaped({count, runs, columns, columns}));
  }
}

/// Few widths, since each is a program.
size_t width_for(size_t columns) {
  size_t width = 10;
  while (width < columns) width *= 2;
  return width;
}

/// The rows of fold_rows.cl: a CPU has no use for a group, and a Mali too few registers.
const TunedProgram* folding_program(const Queue& queue, const RawView& a, size_t columns) {
  const Target target = queue.device().traits().target;
  if (target == Target::cpu || target == Target::mali || columns > 160) return nullptr;
  static const TuningTable table{
      "fold-rows",
      linear_folder,
      {{"nvidia", "fold_rows.cl", "GROUP=64 COLUMNS=5 BYTES=128 GROUPS=4 LAST=40"},
       {"intel", "fold_rows.cl", "GROUP=64 COLUMNS=5 BYTES=16 GROUPS=8 LAST=40"},
       {"portable", "fold_rows.cl", "GROUP=64 COLUMNS=5 BYTES=32 GROUPS=8 LAST=40"}}};
  Defines defines = defines_for(queue, a);
  defines.emplace_back("WIDTH", width_for(columns));
  return &tuned_program(queue.device(), table, defines);
}

/// The R of [a b]. A fold leaves a triangle for each group. Those are folded again if they have up to LAST
/// columns; wider ones would keep too few groups at work for too long.
RawView shorten(const Queue& queue, Workspace& workspace, const RawView& a, const RawView& b) {
  constexpr size_t most_blocks = 64;  // for a group, whose rounding errors add up
  const size_t count = count_of(a), m = rows_of(a), n = columns_of(a), columns = n + columns_of(b);
  const TunedProgram* tuned = folding_program(queue, a, columns);
  if (!tuned) return factor_runs(queue, workspace, a, b);
  const size_t filling = (*tuned)["GROUPS"] * queue.device().info().compute_units;
  if (columns > (*tuned)["LAST"] && count * m < 2 * filling * columns)
    return factor_runs(queue, workspace, a, b);

  const size_t block =
      tuned->group() * (*tuned)["COLUMNS"] / width_for(columns) * (*tuned)["BYTES"] / a.type().size;
  const size_t share = std::min(divide_up(m, divide_up(filling, count)), most_blocks * block);
  const size_t run = round_up(std::max(share, 4 * columns), block), groups = divide_up(m, run);
  const RawView r = new_matrices(queue, &workspace, a.type(), {count, groups * columns, columns});
  const auto fold = [&](size_t first, size_t matrices) {
    const auto steps = [&](const RawView& all) { return MatrixSteps(part_of(all, first, matrices)); };
    return queue.run(tuned->kernel("fold_rows"), in_groups(*tuned, matrices * groups), a.buffer.whole(),
                     steps(a), n, b.buffer.whole(), steps(b), columns, m, run, groups, r.buffer.whole(),
                     steps(r));
  };
  in_short_batches(queue, a, fold);
  return groups == 1 ? r : shorten(queue, workspace, r.sliced(2, 0, n), r.sliced(2, n, columns));
}

/// From the R of [a b]. A small one takes one launch.
Event finish(const Queue& queue, const RawView& both, size_t n, const RightSides& sides,
             const Verdicts& verdicts) {
  const RawView r = block(both, 0, n, 0, n), work = block(both, 0, n, n, columns_of(both));
  if (const std::optional<RawView> x = sides.x_in_place(); x && n <= 128 && sides.columns() <= 4) {
    Workspace workspace(queue);
    const TunedProgram& tuned = judge_program(queue, r);
    return verdicts.run(queue, tuned.kernel("judge_and_solve"), in_groups(tuned, count_of(r)),
                        r.buffer.whole(), MatrixSteps(r), n, sides.columns(), x->buffer.whole(),
                        MatrixSteps(*x), workspace.take(r.type(), count_of(r) * n),
                        workspace.take(r.type(), count_of(r) * rank_vectors * n));
  }
  judge_rank(queue, r, verdicts);
  substitute(queue, r, Triangle::upper, work);
  return sides.store(queue, work, verdicts.words);
}

/// A few narrow matrices take the fewest launches that way, even if they are square.
bool is_worth_shortening(const Queue& queue, const RawView& a, size_t count, size_t columns) {
  constexpr size_t most_columns_for_runs = 256, narrow = 40;
  const size_t m = a.shape().end()[-2], n = a.shape().back();
  if (m >= 2 * columns) return columns <= most_columns_for_runs;
  return m >= n && columns <= narrow && count <= queue.device().info().compute_units &&
         folding_program(queue, a, columns);
}

Event fit(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
          const MatrixStatus& status) {
  Checks checks(queue.device(), "least_squares");
  const Shape batch = check_matrices(checks, a, false);
  const size_t count = element_count(batch), m = a.shape()[batch.size()], n = a.shape().back();
  const RightSides sides(checks, batch, {count, m, n}, a.type(), b, x);
  check_status(checks, status, batch);

  Workspace workspace(queue);
  const Verdicts verdicts(workspace.take<uint32_t>(count), status);
  const size_t columns = n + sides.columns();
  if (a.size() == 0) {
    verdicts.pass_all(queue);
    if (!sides.empty()) sides.store(queue, sides.load(queue, workspace));
  } else if (!sides.empty() && is_worth_shortening(queue, a, count, columns)) {
    Staging staging(queue);
    const RawView matrices = as_matrices(staging, a, &Staging::input);
    finish(queue, shorten(queue, staging, matrices, sides.read(queue, staging)), n, sides, verdicts);
  } else {
    const RawView tall = new_matrices(queue, &workspace, a.type(), {count, std::max(m, n), std::min(m, n)});
    const Reflections qr = Reflections::of(queue, &workspace, tall);
    qr.factor_and_judge(queue, m < n ? a.transposed() : a, verdicts);
    const RawView work = sides.load(queue, workspace);
    if (m < n) {  // a = R' * Q'
      substitute(queue, qr.r.transposed(), Triangle::lower, work.sliced(1, 0, m));
      qr.apply(queue, work, false);
    } else {
      qr.solve(queue, work);
    }
    sides.store(queue, work, verdicts.words);
  }
  verdicts.report(queue, status, "least_squares", "lacks full rank");
  return queue.marker();
}

}  // namespace

Event least_squares(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                    const MatrixStatus& status) {
  return repeatable(fit, queue, a, b, x, status);
}

}  // namespace clkit
