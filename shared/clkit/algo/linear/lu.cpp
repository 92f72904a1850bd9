// LU: the columns are halved until a band is left, and the halves update each other by gemm.

#include <clkit/algo/linear/common.hpp>

namespace clkit {
namespace {

using namespace detail;

const TunedProgram& lu_program(const Queue& queue, const RawView& a) {
  const MatrixTable::File file{"lu.cl", nullptr};
  // clang-format off
  static const MatrixTable table{"lu", linear_folder, {
      {"nvidia", file, "GROUP=32 WIDTH=8 WHOLE=32 HELD=8448 BAND=32 SPAN=4", {is_small_matrix, "lu-small"}},
      {"hopper", file, "GROUP=256 WIDTH=8 WHOLE=64 HELD=73728 BAND=512 SPAN=8", {is_held_in<73728 / 8>, "lu-short"}},
      {"hopper", file, "GROUP=512 WIDTH=8 WHOLE=8 HELD=229376 BAND=256 SPAN=8", {is_held_in<229376>, "lu-held"}},
      {"nvidia", file, "GROUP=256 WIDTH=8 WHOLE=64 HELD=45056 BAND=128 SPAN=8", {is_held_in<45056>, "lu-held"}},
      {"nvidia", file, "GROUP=512 WIDTH=8 WHOLE=8 HELD=0 BAND=128 SPAN=8"},
      {"cpu", file, "GROUP=1 WIDTH=8 WHOLE=8 HELD=0 BAND=32 SPAN=4"},
      {"mali", file, "GROUP=64 WIDTH=4 WHOLE=32 HELD=0 BAND=32 SPAN=2"},
      {"gpu", file, "GROUP=64 WIDTH=8 WHOLE=32 HELD=16384 BAND=64 SPAN=4", {is_held_in<16384>, "lu-held"}},
      {"portable", file, "GROUP=64 WIDTH=8 WHOLE=32 HELD=0 BAND=64 SPAN=4"}}};
  // clang-format on
  return program_for(queue, table, a);
}

struct Elimination {
  const Queue& queue;
  const RawView& a;
  const Buffer<uint32_t>& pivots;
  size_t n = rows_of(a);

  /// Factors columns [left, right), which have taken in all those before them.
  void factor(size_t left, size_t right) const {
    // Past this many columns gemm gains nothing, and the triangles take more launches.
    constexpr size_t widest_update = 512;
    const RawView columns = block(a, left, n, left, right);
    const TunedProgram& tuned = lu_program(queue, columns);
    if (right - left <= tuned["BAND"]) return factor_band(tuned, left, right, panel_width(tuned, columns));

    const size_t middle = left + round_up(std::min((right - left) / 2, widest_update), tuned["BAND"]);
    const RawView upper = block(a, left, middle, middle, right);
    factor(left, middle);
    swap_rows(a.sliced(2, middle, right), left, middle);
    substitute(queue, block(a, left, middle, left, middle), Triangle::unit_lower, upper);
    multiply_add(queue, -1, block(a, middle, n, left, middle), upper, 1, block(a, middle, n, middle, right));
    factor(middle, right);
    swap_rows(a.sliced(2, left, middle), middle, right);
  }

  void factor_band(const TunedProgram& tuned, size_t left, size_t right, size_t width) const {
    const size_t panels = divide_up(right - left, width);
    const Kernel kernel = tuned.kernel("advance_band");
    for (size_t panel = 0; panel < panels + (panels > 1); ++panel) {
      queue.run(kernel, in_groups(tuned, panels * count_of(a)), a.buffer.whole(), MatrixSteps(a), n, left,
                right, width, left + panel * width, pivots);
    }
  }

  void swap_rows(const RawView& x, size_t first, size_t end) const {
    const TunedProgram& tuned = lu_program(queue, a);
    const size_t groups = divide_up(columns_of(x), tuned["SPAN"]);
    queue.run(tuned.kernel("swap_rows"), in_groups(tuned, groups * count_of(x)), x.buffer.whole(),
              MatrixSteps(x), columns_of(x), groups, pivots, n, first, end);
  }

  void solve(const RawView& x) const {
    swap_rows(x, 0, n);
    substitute(queue, a, Triangle::unit_lower, x);
    substitute(queue, a, Triangle::upper, x);
  }
};

Event solve_and_refine(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                       const MatrixStatus& status) {
  Checks checks(queue.device(), "solve");
  const Shape batch = check_matrices(checks, a, true);
  const Shape shape{element_count(batch), a.shape().back(), a.shape().back()};
  const RightSides sides(checks, batch, shape, a.type(), b, x, InPlace::no);
  check_status(checks, status, batch);

  Workspace workspace(queue);
  const Buffer<uint32_t> words = workspace.take<uint32_t>(shape[0]);
  const RawLu lu(queue, a, words, &workspace);
  if (!sides.empty()) {
    const RawView factors = lu.factors().reshaped(shape);
    const Buffer<uint32_t> pivots = lu.pivots().buffer;
    const Elimination elimination{queue, factors, pivots};
    const RawView solution = sides.load(queue, workspace), rest = sides.load(queue, workspace);
    elimination.solve(solution);
    // One round makes the residual small in every row, however the rows are scaled.
    multiply_add(queue, -1, a, with_batch(solution, batch), 1, with_batch(rest, batch));
    elimination.solve(rest);
    map(queue, {"isfinite(rest) ? x + rest : x", {{"x", solution}, {"rest", rest}}}, solution);
    sides.store(queue, solution, words);
  }
  report_status(queue, "solve", words, status, "is singular");
  return queue.marker();
}

}  // namespace

RawLu::RawLu(const Queue& queue, const RawView& a, const MatrixStatus& status, Workspace* memory)
    : Factorization("Lu", true, queue, a, status, memory),
      column_sums_(allocate(queue, memory, a.type(), count_of(factors_) * rows_of(factors_))),
      pivots_(allocate(queue, memory, element_type<uint32_t>, column_sums_.size())) {
  if (a.size() > 0) {
    Staging staging(queue);
    const RawView input = as_matrices(staging, a, &Staging::input);
    const RawBuffer largest = staging.take(a.type(), pivots_.size());
    if (const TunedProgram* small = small_program(queue, input)) {
      queue.run(small->kernel("small_lu"), in_groups(*small, count_of(input)), input.buffer.whole(),
                MatrixSteps(input), rows_of(input), factors_.buffer, largest, pivots_, column_sums_);
    } else {
      copy(queue, input, factors_);
      measure_columns(queue, factors_, Measure::sum, column_sums_);
      Elimination{queue, factors_, pivots_}.factor(0, rows_of(input));
      measure_columns(queue, factors_, Measure::largest_of_upper, largest);
    }
    judge_factors(queue, input, factors_, pivots_, largest, status_);
  }
  report(queue, status, "is singular");
}

Event RawLu::solve(const Queue& queue, const RawView& b, const RawView& x) const {
  Checks checks(queue.device(), "Lu::solve");
  const RightSides sides(checks, batch_, factors_.shape(), factors_.type(), b, x);
  if (sides.empty()) return queue.marker();
  Workspace workspace(queue);
  const RawView work = sides.load(queue, workspace);
  Elimination{queue, factors_, pivots_}.solve(work);
  return sides.store(queue, work, status_);
}

Event RawLu::determinant(const Queue& queue, const RawView& value) const {
  return determinants(queue, 1, pivots_, value, {}, {});
}

Event RawLu::log_determinant(const Queue& queue, const RawView& sign, const RawView& logarithm) const {
  return determinants(queue, 1, pivots_, {}, sign, logarithm);
}

Event RawLu::condition(const Queue& queue, const RawView& estimate) const {
  Checks checks(queue.device(), "Lu::condition");
  Staging staging(queue);
  const RawBuffer out = staging.output(check_output(checks, "estimate", estimate, factors_.type(), batch_));
  const TunedProgram& tuned = judge_program(queue, factors_);
  return staging.finish(queue.run(tuned.kernel("estimate_condition"), in_groups(tuned, count_of(factors_)),
                                  factors_.buffer, MatrixSteps(factors_), rows_of(factors_), column_sums_,
                                  status_, staging.take(factors_.type(), pivots_.size()), out));
}

RawView RawLu::factors() const { return with_batch(factors_, batch_); }
View<uint32_t> RawLu::pivots() const { return view(pivots_, batch_shape(batch_, {rows_of(factors_)})); }

void solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x) {
  solve_and_refine(queue, a, b, x, {});
}

Event solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x, const RawView& status) {
  return solve_and_refine(queue, a, b, x, status);
}

}  // namespace clkit
