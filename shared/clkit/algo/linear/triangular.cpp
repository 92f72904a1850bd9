// A triangle is halved until a block is left for one kernel. The halves update each other by gemm.

#include <clkit/algo/linear/common.hpp>

namespace clkit {
namespace detail {
namespace {

const TunedProgram& triangular_program(const Queue& queue, const RawView& a) {
  const MatrixTable::File file{"triangular.cl", nullptr};
  static const MatrixTable table{
      "triangular",
      linear_folder,
      {{"nvidia", file, "GROUP=32 BLOCK=32 CLKIT_LANES=8", {is_small_matrix, "triangular-small"}},
       {"nvidia", file, "GROUP=256 BLOCK=64 CLKIT_LANES=8"},
       {"cpu", file, "GROUP=1 BLOCK=32 CLKIT_LANES=16"},
       {"portable", file, "GROUP=64 BLOCK=32 CLKIT_LANES=4"}}};
  return program_for(queue, table, a);
}

void by_halves(const Queue& queue, const TunedProgram& tuned, const RawView& a, Triangle triangle,
               const RawView& x) {
  const bool upper = triangle == Triangle::upper || triangle == Triangle::unit_upper;
  const size_t n = rows_of(a);
  if (n <= tuned["BLOCK"]) {
    MatrixSteps of_a(a), of_x(x);
    if (upper) {
      const int64_t last = n - 1;
      of_a.start += last * (of_a.row + of_a.column), of_x.start += last * of_x.row;
      of_a.row *= -1, of_a.column *= -1, of_x.row *= -1;
    }
    const size_t groups =
        divide_up(columns_of(x), divide_up(tuned.group(), tuned["BLOCK"]) * tuned["CLKIT_LANES"]);
    const uint32_t is_unit = triangle == Triangle::unit_lower || triangle == Triangle::unit_upper;
    queue.run(tuned.kernel("substitute"), in_groups(tuned, groups * count_of(x)), a.buffer.whole(), of_a, n,
              is_unit, x.buffer.whole(), of_x, columns_of(x), groups);
    return;
  }

  const size_t middle = round_up(n / 2, tuned["BLOCK"]);
  const size_t first = upper ? middle : 0, first_end = upper ? n : middle;
  const size_t second = upper ? 0 : middle, second_end = upper ? middle : n;
  const RawView known = x.sliced(1, first, first_end), rest = x.sliced(1, second, second_end);
  by_halves(queue, tuned, block(a, first, first_end, first, first_end), triangle, known);
  multiply_add(queue, -1, block(a, second, second_end, first, first_end), known, 1, rest);
  by_halves(queue, tuned, block(a, second, second_end, second, second_end), triangle, rest);
}

}  // namespace

void substitute(const Queue& queue, const RawView& a, Triangle triangle, const RawView& x) {
  if (x.size() > 0) by_halves(queue, triangular_program(queue, a), a, triangle, x);
}

}  // namespace detail

Event solve_triangular(const Queue& queue, const RawView& a, Triangle triangle, const RawView& b,
                       const RawView& x) {
  detail::Checks checks(queue.device(), "solve_triangular");
  const Shape batch = detail::check_matrices(checks, a, true);
  const Shape shape{element_count(batch), a.shape().back(), a.shape().back()};
  const detail::RightSides sides(checks, batch, shape, a.type(), b, x);
  if (sides.empty()) return queue.marker();

  detail::Staging staging(queue);
  const RawView work = sides.load(queue, staging);
  detail::substitute(queue, detail::as_matrices(staging, a, &detail::Staging::input), triangle, work);
  return sides.store(queue, work);
}

}  // namespace clkit
