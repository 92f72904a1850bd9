// QR: a block of columns is halved until a band is left, and its reflections reach the rest by gemm.

#include <clkit/algo/linear/common.hpp>

#include <clkit/base/text.hpp>

namespace clkit {

using namespace detail;

namespace {

const TunedProgram& qr_program(const Queue& queue, const RawView& a) {
  const MatrixTable::File file{"qr.cl", nullptr};
  // clang-format off
  static const MatrixTable table{"qr", linear_folder, {
      {"nvidia", file, "GROUP=32 LEAD=32 TEAM=1 WIDTH=8 WHOLE=32 HELD=8448 BAND=32 BLOCK=32", {is_small_matrix, "qr-small"}},
      {"hopper", file, "GROUP=512 LEAD=32 TEAM=16 WIDTH=16 WHOLE=256 HELD=73728 BAND=256 BLOCK=256", {is_held_in<4200>, "qr-runs"}},
      {"hopper", file, "GROUP=512 LEAD=512 TEAM=32 WIDTH=16 WHOLE=256 HELD=73728 BAND=256 BLOCK=256", {is_held_in<73728 / 8>, "qr-short"}},
      {"hopper", file, "GROUP=1024 LEAD=1024 TEAM=128 WIDTH=8 WHOLE=8 HELD=229376 BAND=256 BLOCK=256", {is_held_in<229376>, "qr-held"}},
      {"nvidia", file, "GROUP=256 LEAD=256 TEAM=32 WIDTH=8 WHOLE=256 HELD=45056 BAND=128 BLOCK=128", {is_held_in<45056>, "qr-held"}},
      {"nvidia", file, "GROUP=512 LEAD=512 TEAM=128 WIDTH=4 WHOLE=4 HELD=0 BAND=128 BLOCK=128"},
      {"cpu", file, "GROUP=1 LEAD=1 TEAM=1 WIDTH=8 WHOLE=32 HELD=0 BAND=32 BLOCK=128"},
      {"mali", file, "GROUP=64 LEAD=64 TEAM=16 WIDTH=4 WHOLE=32 HELD=0 BAND=32 BLOCK=64"},
      {"gpu", file, "GROUP=64 LEAD=32 TEAM=8 WIDTH=8 WHOLE=32 HELD=16384 BAND=64 BLOCK=64", {is_held_in<16384>, "qr-held"}},
      {"portable", file, "GROUP=64 LEAD=64 TEAM=8 WIDTH=8 WHOLE=32 HELD=0 BAND=64 BLOCK=64"}}};
  // clang-format on
  return program_for(queue, table, a);
}

/// The steps of a factorization, each on the reflections [left, right).
struct Blocks {
  const Queue& queue;
  const Reflections& qr;
  size_t m = rows_of(qr.vectors);

  RawView vectors(size_t left, size_t right) const { return block(qr.vectors, left, m, left, right); }
  RawView products(size_t left, size_t right) const {
    return block(qr.products, 0, right - left, left, right);
  }

  void multiply(size_t left, size_t right) const {
    multiply_add(queue, 1, vectors(left, right).transposed(), vectors(left, right), 0, products(left, right));
  }

  void reflect(size_t left, size_t right, const RawView& x, bool transposed) const {
    Workspace workspace(queue);
    const RawView part = x.sliced(1, left, m), v = vectors(left, right);
    const RawView sums =
        new_matrices(queue, &workspace, x.type(), {count_of(x), right - left, columns_of(x)});
    multiply_add(queue, 1, v.transposed(), part, 0, sums);
    substitute(queue, products(left, right), transposed ? Triangle::unit_lower : Triangle::unit_upper, sums);
    multiply_add(queue, -1, v, sums, 1, part);
  }

  void factor(size_t left, size_t right) const {
    const TunedProgram& tuned = qr_program(queue, vectors(left, right));
    if (right - left <= tuned["BAND"]) return factor_band(tuned, left, right);
    const size_t middle = left + round_up((right - left) / 2, tuned["BAND"]);
    factor(left, middle);
    multiply(left, middle);
    reflect(left, middle, qr.vectors.sliced(2, middle, right), true);
    factor(middle, right);
  }

  void factor_band(const TunedProgram& tuned, size_t left, size_t right) const {
    const size_t width = panel_width(tuned, vectors(left, right));
    const Kernel kernel = tuned.kernel("advance_band");
    for (size_t top = left; top < right; top += width) {
      const size_t panels = top == left ? 1 : divide_up(right - top, width);
      queue.run(kernel, in_groups(tuned, panels * count_of(qr.r)), qr.vectors.buffer.whole(),
                MatrixSteps(qr.vectors), m, top, top == left ? 0 : width, right, width, panels,
                qr.r.buffer.whole(), MatrixSteps(qr.r), rows_of(qr.r));
    }
  }
};

}  // namespace

Reflections Reflections::of(const Queue& queue, Workspace* memory, const RawView& a) {
  const size_t k = std::min(rows_of(a), columns_of(a)), width = std::min(k, qr_program(queue, a)["BLOCK"]);
  return {a, new_matrices(queue, memory, a.type(), {count_of(a), k, columns_of(a)}),
          new_matrices(queue, memory, a.type(), {count_of(a), width, k})};
}

void Reflections::factor(const Queue& queue, bool keeps_q) const {
  if (r.size() == 0) return;
  const Blocks blocks{queue, *this};
  const size_t k = rows_of(r), n = columns_of(r);
  for (size_t left = 0; left < k; left += rows_of(products)) {
    const size_t right = std::min(left + rows_of(products), k);
    blocks.factor(left, right);
    if (right < n || keeps_q) blocks.multiply(left, right);
    if (right < n) blocks.reflect(left, right, vectors.sliced(2, right, n), true);
  }
  if (k < n) copy(queue, vectors.sliced(2, k, n), r.sliced(2, k, n));
}

void Reflections::apply(const Queue& queue, const RawView& x, bool transposed) const {
  if (r.size() == 0) return;
  const size_t k = rows_of(r), width = rows_of(products), count = divide_up(k, width);
  for (size_t i = 0; i < count; ++i) {
    const size_t left = (transposed ? i : count - 1 - i) * width;
    Blocks{queue, *this}.reflect(left, std::min(left + width, k), x, transposed);
  }
}

void Reflections::write_q(const Queue& queue, const RawView& q) const {
  if (q.size() == 0) return;
  write_identity(queue, q);
  // A block leaves the columns before it as they are in the identity.
  const size_t k = rows_of(r), width = rows_of(products);
  for (size_t left = round_up(k, width); left > 0;) {
    left -= width;
    Blocks{queue, *this}.reflect(left, std::min(left + width, k), q.sliced(2, left, k), false);
  }
}

void Reflections::solve(const Queue& queue, const RawView& b) const {
  apply(queue, b, true);
  substitute(queue, r, Triangle::upper, b.sliced(1, 0, rows_of(r)));
}

RawQr::RawQr(const Queue& queue, const RawView& a, const MatrixStatus& status, Workspace* memory)
    : Factorization("Qr", false, queue, a, status, memory), r_(factors_), products_(factors_) {
  const Reflections qr = Reflections::of(queue, memory, factors_);
  r_ = qr.r, products_ = qr.products;
  copy(queue, a, with_batch(factors_, batch_));
  qr.factor(queue);
  if (a.size() > 0) judge_rank(queue, r_, status_);
  report(queue, status, "lacks full rank");
}

Event RawQr::solve(const Queue& queue, const RawView& b, const RawView& x) const {
  Checks checks(queue.device(), "Qr::solve");
  if (rows_of(factors_) < columns_of(factors_)) {
    checks.refuse(concat("a has ", rows_of(factors_), " rows and ", columns_of(factors_),
                         " columns. For more columns than rows, call least_squares"));
  }
  const RightSides sides(checks, batch_, factors_.shape(), factors_.type(), b, x);
  if (sides.empty()) return queue.marker();
  Workspace workspace(queue);
  const RawView work = sides.load(queue, workspace);
  Reflections{factors_, r_, products_}.solve(queue, work);
  return sides.store(queue, work, status_);
}

Event RawQr::q(const Queue& queue, const RawView& out) const {
  Checks checks(queue.device(), "Qr::q");
  Workspace workspace(queue);
  const RawView q =
      new_matrices(queue, &workspace, r_.type(), {count_of(r_), rows_of(factors_), rows_of(r_)});
  const RawView to = check_output(checks, "out", out, q.type(), with_batch(q, batch_).shape());
  Reflections{factors_, r_, products_}.write_q(queue, q);
  return copy(queue, with_batch(q, batch_), to);
}

Event RawQr::r(const Queue& queue, const RawView& out) const {
  Checks checks(queue.device(), "Qr::r");
  const RawView from = with_batch(r_, batch_);
  return copy(queue, from, check_output(checks, "out", out, from.type(), from.shape()));
}

}  // namespace clkit
