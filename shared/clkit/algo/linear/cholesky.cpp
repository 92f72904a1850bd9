// Cholesky: the factor is kept as R = L', whose rows are halved until a block is left.

#include <clkit/algo/linear/common.hpp>

namespace clkit {
namespace {

using namespace detail;

/// Wide blocks halve the launches, but have more groups, which each want a compute unit.
bool suits_wide_blocks(const Device& device, const RawView& a) {
  const size_t groups = count_of(a) * (rows_of(a) > 128 ? divide_up(rows_of(a) - 128, 16) : 1);
  return rows_of(a) > 64 && groups <= device.info().compute_units;
}

/// Many matrices fill the device anyway, and small blocks do the least work on padding.
bool suits_small_blocks(const Device& device, const RawView& a) {
  return rows_of(a) <= 128 && count_of(a) >= 4 * device.info().compute_units;
}

const TunedProgram& cholesky_program(const Queue& queue, const RawView& a) {
  const MatrixTable::File file{"cholesky.cl", nullptr};
  static const MatrixTable table{
      "cholesky",
      linear_folder,
      {{"nvidia", file, "GROUP=256 BLOCK=128 SPAN=16 STRIP=1024", {suits_wide_blocks, "cholesky-wide"}},
       {"nvidia", file, "GROUP=64 BLOCK=32 SPAN=32 STRIP=1024", {suits_small_blocks, "cholesky-many"}},
       {"nvidia", file, "GROUP=256 BLOCK=64 SPAN=64 STRIP=1024"},
       {"cpu", file, "GROUP=1 BLOCK=32 SPAN=0 STRIP=96"},
       {"portable", file, "GROUP=64 BLOCK=32 SPAN=16 STRIP=256"}}};
  return program_for(queue, table, a);
}

struct Halving {
  const Queue& queue;
  const TunedProgram& tuned;
  const RawView& r;
  size_t n = rows_of(r), side = tuned["BLOCK"];
  // The first diagonal blocks are shared among groups, and wait here until those have all read them.
  size_t shared_blocks = tuned["SPAN"] > 0 && n > side + tuned["SPAN"]
                             ? divide_up(n - side - tuned["SPAN"], side)
                             : 0;
  Workspace workspace{queue};
  RawView diagonals = new_matrices(queue, &workspace, r.type(), {count_of(r), side, shared_blocks* side});

  void factor() const {
    finish_rows(0, n);
    if (shared_blocks == 0) return;
    const std::vector<size_t>& steps = r.layout.strides;
    const Shape shape{count_of(r), shared_blocks, side, side};
    copy(queue, diagonals.transposed().reshaped(shape),
         r.with(Layout(shape, {steps[0], side * (steps[2] + 1), steps[2], 1})));
  }

  /// Rows [top, end) have taken in all those above them.
  void finish_rows(size_t top, size_t end) const {
    if (end - top <= side) return finish_block(top, end);
    const size_t middle = top + round_up((end - top) / 2, side);
    finish_rows(top, middle);
    // In strips, so that little of the lower triangle is computed.
    for (size_t first = middle; first < end; first += tuned["STRIP"]) {
      const size_t last = std::min(first + tuned["STRIP"], end);
      multiply_add(queue, -1, block(r, top, middle, first, last).transposed(),
                   block(r, top, middle, first, n), 1, block(r, first, last, first, n));
    }
    finish_rows(middle, end);
  }

  void finish_block(size_t top, size_t end) const {
    const RawView diagonal = block(r, top, end, top, end);
    if (tuned["SPAN"] == 0) {
      queue.run(tuned.kernel("factor_block"), in_groups(tuned, count_of(r)), r.buffer.whole(),
                MatrixSteps(diagonal), end - top);
      return substitute(queue, diagonal.transposed(), Triangle::lower, block(r, top, end, end, n));
    }
    const size_t groups = std::max<size_t>(divide_up(n - end, tuned["SPAN"]), 1);
    const RawView to = groups > 1 ? diagonals.sliced(2, top, end) : diagonal;
    queue.run(tuned.kernel("factor_rows"), in_groups(tuned, groups * count_of(r)), r.buffer.whole(),
              MatrixSteps(diagonal), end - top, n - top, groups, to.buffer.whole(), MatrixSteps(to));
  }
};

Event factor_part(const Queue& queue, const RawView& a, const RawView& factors, const Verdicts& verdicts) {
  if (const std::optional<SmallKernels> small = small_kernels(queue, a)) {
    Workspace workspace(queue);
    Event done = verdicts.run(queue, small->tuned.kernel("small_cholesky"), small->range, a.buffer.whole(),
                              MatrixSteps(a), rows_of(a), count_of(a), factors.buffer,
                              workspace.take(a.type(), count_of(a) * rows_of(a)));
    if (small->judges) return done;
  } else {
    copy(queue, a.transposed(), factors);
    Halving{queue, cholesky_program(queue, factors), factors}.factor();
  }
  return judge_factors(queue, a, factors, Buffer<uint32_t>(), verdicts);
}

Event factor_and_judge(const Queue& queue, const RawView& a, const RawView& factors,
                       const Verdicts& verdicts) {
  Staging staging(queue);
  const RawView input = as_matrices(staging, a, &Staging::input);
  return in_short_batches(queue, input, [&](size_t first, size_t count) {
    return factor_part(queue, part_of(input, first, count), part_of(factors, first, count),
                       verdicts.part(first, count));
  });
}

}  // namespace

RawCholesky::RawCholesky(const Queue& queue, const RawView& a, const MatrixStatus& status, Workspace* memory)
    : Factorization("Cholesky", true, queue, a, status, memory) {
  const Verdicts verdicts(status_, status);
  if (a.size() == 0) verdicts.pass_all(queue);
  if (a.size() > 0) repeatable(factor_and_judge, queue, a, factors_, verdicts);
  verdicts.report(queue, status, name_, "is not positive definite");
}

Event RawCholesky::solve(const Queue& queue, const RawView& b, const RawView& x) const {
  Checks checks(queue.device(), "Cholesky::solve");
  const RightSides sides(checks, batch_, factors_.shape(), factors_.type(), b, x);
  if (sides.empty()) return queue.marker();
  Workspace workspace(queue);
  const RawView work = sides.load(queue, workspace);
  substitute(queue, factors_.transposed(), Triangle::lower, work);
  substitute(queue, factors_, Triangle::upper, work);
  return sides.store(queue, work, status_);
}

Event RawCholesky::determinant(const Queue& queue, const RawView& value) const {
  return determinants(queue, 2, {}, value, {}, {});
}

Event RawCholesky::log_determinant(const Queue& queue, const RawView& logarithm) const {
  return determinants(queue, 2, {}, {}, {}, logarithm);
}

Event RawCholesky::l(const Queue& queue, const RawView& out) const {
  Checks checks(queue.device(), "Cholesky::l");
  Staging staging(queue);
  const size_t n = rows_of(factors_);
  const RawBuffer dense =
      staging.output(check_output(checks, "out", out, factors_.type(), batch_shape(batch_, {n, n})));
  const TunedProgram& tuned = cholesky_program(queue, factors_);
  return staging.finish(queue.run(tuned.kernel("write_lower"), in_groups(tuned, count_of(factors_) * n),
                                  factors_.buffer, MatrixSteps(factors_), n, dense));
}

}  // namespace clkit
