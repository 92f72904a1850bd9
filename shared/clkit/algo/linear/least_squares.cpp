// Least squares by QR. A tall problem is first made short: reflections change no residual, so a run of rows
// of [a b] may be replaced by its R. All the runs are factored at once, as a batch.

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

/// Returns the R of [a b].
RawView shorten(const Queue& queue, Workspace& workspace, const RawView& a, const Shape& batch,
                const Shape& shape, const RightSides& sides) {
  const size_t count = shape[0], n = shape[2], columns = n + sides.columns();
  size_t run = run_length(queue.device(), count, shape[1], columns, a.type());
  RawView rest = padded(queue, workspace, a.type(), {count, shape[1], columns}, run);
  copy(queue, a, with_batch(block(rest, 0, shape[1], 0, n), batch));
  sides.write_b(queue, rest.sliced(2, n, columns));
  for (;;) {
    const size_t runs = divide_up(rows_of(rest), run), length = rows_of(rest) / runs;
    const RawView pieces =
        rest.with(Layout({count * runs, length, columns}, {length, 1, rest.layout.strides[2]}));
    const Reflections qr = Reflections::of(queue, &workspace, pieces);
    qr.factor(queue, false);
    if (runs == 1) return qr.r;
    run = run_length(queue.device(), count, runs * columns, columns, a.type());
    rest = padded(queue, workspace, a.type(), {count, runs * columns, columns}, run);
    copy(queue, with_batch(qr.r, {count, runs}),
         rest.sliced(1, 0, runs * columns).reshaped({count, runs, columns, columns}));
  }
}

Event fit(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
          const MatrixStatus& status) {
  constexpr size_t most_columns_for_runs = 256;
  Checks checks(queue.device(), "least_squares");
  const Shape batch = check_matrices(checks, a, false);
  const size_t count = element_count(batch), m = a.shape()[batch.size()], n = a.shape().back();
  const RightSides sides(checks, batch, {count, m, n}, a.type(), b, x);
  check_status(checks, status, batch);

  Workspace workspace(queue);
  const Buffer<uint32_t> words = workspace.take<uint32_t>(count);
  const size_t columns = n + sides.columns();
  if (a.size() == 0) {
    queue.fill(words, 0);
    if (!sides.empty()) sides.store(queue, sides.load(queue, workspace));
  } else if (m >= 2 * columns && columns <= most_columns_for_runs && !sides.empty()) {
    const RawView both = shorten(queue, workspace, a, batch, {count, m, n}, sides);
    const RawView r = block(both, 0, n, 0, n), work = block(both, 0, n, n, columns);
    judge_rank(queue, r, words);
    substitute(queue, r, Triangle::upper, work);
    sides.store(queue, work, words);
  } else {
    const RawView tall = new_matrices(queue, &workspace, a.type(), {count, std::max(m, n), std::min(m, n)});
    const Reflections qr = Reflections::of(queue, &workspace, tall);
    qr.factor_and_judge(queue, m < n ? a.transposed() : a, words);
    const RawView work = sides.load(queue, workspace);
    if (m < n) {  // a = R' * Q'
      substitute(queue, qr.r.transposed(), Triangle::lower, work.sliced(1, 0, m));
      qr.apply(queue, work, false);
    } else {
      qr.solve(queue, work);
    }
    sides.store(queue, work, words);
  }
  report_status(queue, "least_squares", words, status, "lacks full rank");
  return queue.marker();
}

}  // namespace

Event least_squares(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                    const MatrixStatus& status) {
  return repeatable(fit, queue, a, b, x, status);
}

}  // namespace clkit
