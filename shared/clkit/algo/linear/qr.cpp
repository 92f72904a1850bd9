// QR: a block of columns is halved until a band is left, and its reflections reach the rest by gemm.

#include <clkit/algo/linear/common.hpp>

#include <clkit/base/text.hpp>

namespace clkit {

using namespace detail;

namespace {

void in_panels(const Queue& queue, const TunedProgram& tuned, const Reflections& qr, size_t left,
               size_t right) {
  const size_t m = rows_of(qr.vectors), width = panel_width(tuned, block(qr.vectors, left, m, left, right));
  const Kernel kernel = tuned.kernel("advance_band");
  for (size_t top = left; top < right; top += width) {
    const size_t panels = top == left ? 1 : divide_up(right - top, width);
    queue.run(kernel, in_groups(tuned, panels * count_of(qr.r)), qr.vectors.buffer.whole(),
              MatrixSteps(qr.vectors), m, top, top == left ? 0 : width, right, width, panels,
              qr.r.buffer.whole(), MatrixSteps(qr.r), rows_of(qr.r));
  }
}

void in_registers(const Queue& queue, const TunedProgram& tuned, const Reflections& qr, size_t left,
                  size_t right) {
  const size_t m = rows_of(qr.vectors), width = right - left, count = count_of(qr.r);
  const size_t groups = divide_up(m - left, tuned["ROWS"] * tuned["TEAM"]);
  const size_t groups_each = groups + (rows_of(qr.r) > width ? divide_up(rows_of(qr.r), tuned.group()) : 0);
  const size_t places = count * (width + 1) * (groups + 1) * tuned["BAND"];
  Workspace workspace(queue);
  queue.run(tuned.kernel("factor_panel"), in_groups(tuned, groups_each * count), qr.vectors.buffer.whole(),
            MatrixSteps(qr.vectors), m, left, width, groups, groups_each, qr.r.buffer.whole(),
            MatrixSteps(qr.r), rows_of(qr.r),
            exchange_for(queue, workspace, tuned["SHARED"], places * qr.r.type().size));
}

using Table = KernelTable<RawView, decltype(&in_panels)>;

bool is_narrow(const Device&, const RawView& a) {
  return columns_of(a) <= 16 && rows_of(a) > 256 && rows_of(a) <= 1024;
}
bool is_narrow_and_tall(const Device& device, const RawView& a) {
  return (columns_of(a) <= 16 || !fits_groups_of<256>(device, a)) && rows_of(a) > 256 &&
         fits_groups_of<1024>(device, a);
}

// A BAND is as many columns as one of these files takes.
const Table& table() {
  const Table::File held{"qr_held.cl", in_registers}, shared{"qr_held.cl", in_registers, groups_may_wait},
      panels{"qr.cl", in_panels};
  // clang-format off
  static const Table rows{"qr", linear_folder, {
      {"nvidia", held, "GROUP=128 TEAM=4 COLUMNS=2 ROWS=16 BAND=64 SHARED=0", {has_at_most<64>, "qr-64"}},
      {"nvidia", held, "GROUP=256 TEAM=8 COLUMNS=2 ROWS=32 BAND=64 SHARED=0", {has_at_most<256>, "qr-256"}},
      {"nvidia", held, "GROUP=256 TEAM=32 COLUMNS=2 ROWS=32 BAND=16 SHARED=0", {is_narrow, "qr-narrow"}},
      {"nvidia", shared, "GROUP=256 TEAM=32 COLUMNS=2 ROWS=32 BAND=16 SHARED=1", {is_narrow_and_tall, "qr-tall"}},
      {"nvidia", shared, "GROUP=256 TEAM=8 COLUMNS=2 ROWS=32 BAND=64 SHARED=1", {fits_groups_of<256>, "qr-shared"}},
      {"nvidia", panels, "GROUP=256 LEAD=256 TEAM=32 WIDTH=8 WHOLE=256 HELD=45056 BAND=128", {is_held_in<45056>, "qr-held"}},
      {"nvidia", panels, "GROUP=512 LEAD=512 TEAM=128 WIDTH=4 WHOLE=4 HELD=0 BAND=128"},
      {"cpu", panels, "GROUP=1 LEAD=1 TEAM=1 WIDTH=8 WHOLE=32 HELD=0 BAND=32"},
      {"mali", panels, "GROUP=64 LEAD=64 TEAM=16 WIDTH=4 WHOLE=32 HELD=0 BAND=32"},
      {"gpu", held, "GROUP=256 TEAM=16 COLUMNS=2 ROWS=16 BAND=32 SHARED=0", {has_at_most<256>, "qr-256"}},
      {"gpu", panels, "GROUP=64 LEAD=32 TEAM=8 WIDTH=8 WHOLE=32 HELD=16384 BAND=64", {is_held_in<16384>, "qr-held"}},
      {"portable", panels, "GROUP=64 LEAD=64 TEAM=8 WIDTH=8 WHOLE=32 HELD=0 BAND=64"}}};
  // clang-format on
  return rows;
}

/// How many of `k` reflections reach the rest of the matrix together. Their products with each other are
/// extra work, which repays a CPU only where the rest is large.
size_t block_of(const Queue& queue, size_t k) {
  const Traits& traits = queue.device().traits();
  const size_t on_cpu = k <= 512 ? 32 : k <= 1024 ? 64 : 128;
  return std::min<size_t>(k, traits.nvidia_sm > 0 ? 256 : traits.target == Target::cpu ? on_cpu : 64);
}

/// The steps of a factorization, each on the reflections [left, right).
struct Blocks {
  const Queue& queue;
  const Reflections& qr;
  size_t m = rows_of(qr.vectors);

  RawView vectors(size_t left, size_t right) const { return block(qr.vectors, left, m, left, right); }
  RawView products(size_t left, size_t right) const {
    const size_t top = left % rows_of(qr.products);
    return block(qr.products, top, top + right - left, left, right);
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
    const auto [tuned, launcher] =
        table().choose(queue.device(), vectors(left, right), defines_for(queue, qr.r));
    if (right - left <= tuned["BAND"]) return launcher(queue, tuned, qr, left, right);
    const size_t middle = left + round_up((right - left) / 2, tuned["BAND"]);
    factor(left, middle);
    multiply(left, middle);
    reflect(left, middle, qr.vectors.sliced(2, middle, right), true);
    factor(middle, right);
  }
};

Event factor_part(const Queue& queue, const RawView& a, const Reflections& qr, const Verdicts& verdicts) {
  if (const std::optional<SmallKernels> small = small_kernels(queue, a)) {
    Workspace workspace(queue);
    Event done = verdicts.run(
        queue, small->tuned.kernel("small_qr"), small->range, a.buffer.whole(), MatrixSteps(a), rows_of(a),
        columns_of(a), count_of(a), qr.vectors.buffer.whole(), MatrixSteps(qr.vectors), qr.r.buffer.whole(),
        MatrixSteps(qr.r), qr.products.buffer, workspace.take(a.type(), count_of(a) * columns_of(a)));
    if (small->judges) return done;
  } else {
    copy(queue, a, qr.vectors);
    qr.factor(queue);
  }
  return judge_rank(queue, qr.r, verdicts);
}

Event factor_copy(const Queue& queue, const RawView& a, const RawView& vectors, const RawView& r,
                  const RawView& products, const Verdicts& verdicts) {
  Staging staging(queue);
  const RawView input = as_matrices(staging, a, &Staging::input);
  return in_short_batches(queue, input, [&](size_t first, size_t count) {
    const auto part = [&](const RawView& matrices) { return part_of(matrices, first, count); };
    return factor_part(queue, part(input), {part(vectors), part(r), part(products)},
                       verdicts.part(first, count));
  });
}

}  // namespace

Reflections Reflections::of(const Queue& queue, Workspace* memory, const RawView& a) {
  const size_t k = std::min(rows_of(a), columns_of(a)), width = block_of(queue, k);
  return {a, new_matrices(queue, memory, a.type(), {count_of(a), k, columns_of(a)}),
          new_matrices(queue, memory, a.type(), {count_of(a), width, k})};
}

Reflections Reflections::from_vectors(const Queue& queue, Workspace& workspace, const RawView& vectors) {
  const size_t k = columns_of(vectors), width = block_of(queue, k);
  Reflections made{vectors, vectors,
                   new_matrices(queue, &workspace, vectors.type(), {count_of(vectors), width, k})};
  for (size_t left = 0; left < k; left += width)
    Blocks{queue, made}.multiply(left, std::min(left + width, k));
  return made;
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

Event Reflections::factor_and_judge(const Queue& queue, const RawView& a, const Verdicts& verdicts) const {
  return repeatable(factor_copy, queue, a, vectors, r, products, verdicts);
}

void Reflections::apply(const Queue& queue, const RawView& x, bool transposed) const {
  if (r.size() == 0) return;
  // A block's rounding errors grow with the condition of its columns. Narrow ones cost a CPU nothing here.
  constexpr size_t narrow = 32;
  const size_t width = queue.device().traits().cpu && columns_of(x) < narrow ? narrow : rows_of(products);
  const size_t k = rows_of(r), count = divide_up(k, width);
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
  const Verdicts verdicts(status_, status);
  if (a.size() == 0) verdicts.pass_all(queue);
  if (a.size() > 0) qr.factor_and_judge(queue, a, verdicts);
  verdicts.report(queue, status, name_, "lacks full rank");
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
