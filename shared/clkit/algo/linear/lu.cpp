// LU: the columns are halved until a band is left, and the halves update each other by gemm.

#include <clkit/algo/linear/common.hpp>

namespace clkit {
namespace {

using namespace detail;

/// Columns [left, right) of a, from row `left` down.
struct Columns {
  const RawView& a;
  const RawBuffer& pivots;
  size_t left, right;
};

void in_panels(const Queue& queue, const TunedProgram& tuned, const Columns& band) {
  const auto& [a, pivots, left, right] = band;
  const size_t width = panel_width(tuned, block(a, left, rows_of(a), left, right)),
               panels = divide_up(right - left, width);
  const Kernel kernel = tuned.kernel("advance_band");
  for (size_t panel = 0; panel < panels + (panels > 1); ++panel) {
    queue.run(kernel, in_groups(tuned, panels * count_of(a)), a.buffer.whole(), MatrixSteps(a), rows_of(a),
              left, right, width, left + panel * width, pivots);
  }
}

void in_registers(const Queue& queue, const TunedProgram& tuned, const Columns& band) {
  const auto& [a, pivots, left, right] = band;
  const size_t groups = divide_up(rows_of(a) - left, tuned.group() * tuned["ROWS"]);
  const size_t offers = count_of(a) * groups * (right - left),
               offer_bytes = 32 + tuned["WIDTH"] * a.type().size;
  Workspace workspace(queue);
  queue.run(tuned.kernel("factor_panel"), in_groups(tuned, groups * count_of(a)), a.buffer.whole(),
            MatrixSteps(a), rows_of(a), left, right - left, groups, pivots,
            exchange_for(queue, workspace, tuned["SHARED"], offers * offer_bytes));
}

using Table = KernelTable<RawView, decltype(&in_panels)>;

bool has_512_floats(const Device& device, const RawView& a) {
  return a.type().size == 4 && has_at_most<512>(device, a);
}

/// Its products and triangles would take less time than their launches.
bool is_lone_and_short(const Device& device, const RawView& a) {
  return count_of(a) == 1 && has_at_most<320>(device, a);
}

// A BAND is as many columns as one of these files takes.
const Table& table() {
  const Table::File held{"lu_held.cl", in_registers}, shared{"lu_held.cl", in_registers, groups_may_wait},
      panels{"lu.cl", in_panels};
  // clang-format off
  static const Table rows{"lu", linear_folder, {
      {"nvidia", held, "GROUP=64 ROWS=1 WIDTH=64 BAND=64 SHARED=0", {has_at_most<64>, "lu-64"}},
      {"nvidia", held, "GROUP=128 ROWS=1 WIDTH=64 BAND=64 SHARED=0", {has_at_most<128>, "lu-128"}},
      {"nvidia", held, "GROUP=256 ROWS=1 WIDTH=64 BAND=64 SHARED=0", {has_at_most<256>, "lu-256"}},
      {"nvidia", held, "GROUP=256 ROWS=2 WIDTH=64 BAND=64 SHARED=0", {has_512_floats, "lu-512"}},
      {"nvidia", shared, "GROUP=128 ROWS=1 WIDTH=64 BAND=64 SHARED=1", {fits_groups_of<128>, "lu-shared"}},
      {"nvidia", shared, "GROUP=256 ROWS=1 WIDTH=64 BAND=64 SHARED=1", {fits_groups_of<256>, "lu-tall"}},
      {"nvidia", panels, "GROUP=256 WIDTH=8 WHOLE=64 HELD=45056 BAND=128", {is_held_in<45056>, "lu-held"}},
      {"nvidia", panels, "GROUP=512 WIDTH=8 WHOLE=8 HELD=0 BAND=128"},
      {"cpu", panels, "GROUP=1 WIDTH=16 WHOLE=32 HELD=0 BAND=320", {is_lone_and_short, "lu-short"}},
      {"cpu", panels, "GROUP=1 WIDTH=16 WHOLE=32 HELD=0 BAND=64"},
      {"mali", panels, "GROUP=64 WIDTH=4 WHOLE=32 HELD=0 BAND=32"},
      {"gpu", held, "GROUP=256 ROWS=1 WIDTH=32 BAND=32 SHARED=0", {has_at_most<256>, "lu-256"}},
      {"gpu", panels, "GROUP=64 WIDTH=8 WHOLE=32 HELD=16384 BAND=64", {is_held_in<16384>, "lu-held"}},
      {"portable", panels, "GROUP=64 WIDTH=8 WHOLE=32 HELD=0 BAND=64"}}};
  // clang-format on
  return rows;
}

struct Elimination {
  const Queue& queue;
  const RawView& a;
  const RawBuffer& pivots;
  size_t n = rows_of(a);

  /// Factors columns [left, right), which have taken in all those before them.
  void factor(size_t left, size_t right) const {
    // Past this many columns gemm gains nothing, and the triangles take more launches.
    constexpr size_t widest_update = 512;
    const auto [tuned, launcher] =
        table().choose(queue.device(), block(a, left, n, left, right), defines_for(queue, a));
    if (right - left <= tuned["BAND"]) return launcher(queue, tuned, {a, pivots, left, right});

    const size_t middle = left + round_up(std::min((right - left) / 2, widest_update), tuned["BAND"]);
    const RawView upper = block(a, left, middle, middle, right);
    factor(left, middle);
    swap_rows(a.sliced(2, middle, right), left, middle);
    substitute(queue, block(a, left, middle, left, middle), Triangle::unit_lower, upper);
    multiply_add(queue, -1, block(a, middle, n, left, middle), upper, 1, block(a, middle, n, middle, right));
    factor(middle, right);
    swap_rows(a.sliced(2, left, middle), middle, right);
  }

  void swap_rows(const RawView& x, size_t first, size_t end) const {
    static const TuningTable rows{"swaps",
                                  linear_folder,
                                  {{"nvidia", "swaps.cl", "GROUP=128 SPAN=4"},
                                   {"cpu", "swaps.cl", "GROUP=1 SPAN=4"},
                                   {"portable", "swaps.cl", "GROUP=64 SPAN=2"}}};
    const TunedProgram& tuned = tuned_program(queue.device(), rows, defines_for(queue, a));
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

Event factor_part(const Queue& queue, const RawView& a, const RawView& factors, const RawBuffer& pivots,
                  const RawBuffer& column_sums, const Verdicts& verdicts) {
  if (const std::optional<SmallKernels> small = small_kernels(queue, a)) {
    Workspace workspace(queue);
    Event done = verdicts.run(queue, small->tuned.kernel("small_lu"), small->range, a.buffer.whole(),
                              MatrixSteps(a), rows_of(a), count_of(a), factors.buffer, pivots, column_sums,
                              workspace.take(a.type(), pivots.size()));
    if (small->judges) return done;
  } else {
    copy(queue, a, factors);
    measure_columns(queue, factors, Measure::sum, column_sums);
    Elimination{queue, factors, pivots}.factor(0, rows_of(a));
  }
  return judge_factors(queue, a, factors, pivots, verdicts);
}

Event factor_and_judge(const Queue& queue, const RawView& a, const RawView& factors, const RawBuffer& pivots,
                       const RawBuffer& column_sums, const Verdicts& verdicts) {
  Staging staging(queue);
  const RawView input = as_matrices(staging, a, &Staging::input);
  const size_t n = rows_of(input);
  return in_short_batches(queue, input, [&](size_t first, size_t count) {
    return factor_part(queue, part_of(input, first, count), part_of(factors, first, count),
                       pivots.slice(first * n, count * n), column_sums.slice(first * n, count * n),
                       verdicts.part(first, count));
  });
}

Event solve_and_refine(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                       const MatrixStatus& status) {
  Checks checks(queue.device(), "solve");
  const Shape batch = check_matrices(checks, a, true);
  const Shape shape{element_count(batch), a.shape().back(), a.shape().back()};
  const RightSides sides(checks, batch, shape, a.type(), b, x, InPlace::no);
  check_status(checks, status, batch);

  Workspace workspace(queue);
  const Verdicts verdicts(workspace.take<uint32_t>(shape[0]), status);
  const Buffer<uint32_t>& words = verdicts.reported.empty() ? verdicts.words : verdicts.reported;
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
  verdicts.report(queue, status, "solve", "is singular");
  return queue.marker();
}

}  // namespace

RawLu::RawLu(const Queue& queue, const RawView& a, const MatrixStatus& status, Workspace* memory)
    : Factorization("Lu", true, queue, a, status, memory),
      column_sums_(allocate(queue, memory, a.type(), count_of(factors_) * rows_of(factors_))),
      pivots_(allocate(queue, memory, element_type<uint32_t>, column_sums_.size())) {
  const Verdicts verdicts(status_, status);
  if (a.size() == 0) verdicts.pass_all(queue);
  if (a.size() > 0) repeatable(factor_and_judge, queue, a, factors_, pivots_, column_sums_, verdicts);
  verdicts.report(queue, status, name_, "is singular");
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
  const Crews crews = crews_for(queue, staging, factors_, 1);
  return staging.finish(queue.run(crews.tuned.kernel("estimate_condition"), crews.range, factors_.buffer,
                                  MatrixSteps(factors_), rows_of(factors_), column_sums_, status_, crews.room,
                                  crews.size, crews.exchange, out));
}

RawView RawLu::factors() const { return with_batch(factors_, batch_); }
View<uint32_t> RawLu::pivots() const { return view(pivots_, batch_shape(batch_, {rows_of(factors_)})); }

void solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x) {
  solve_and_refine(queue, a, b, x, {});
}

Event solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x, const RawView& status) {
  return repeatable(solve_and_refine, queue, a, b, x, status);
}

}  // namespace clkit
