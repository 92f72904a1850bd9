// Checks a call of invert or solve, and reports singular matrices.

#include <clkit/algo/invert/invert.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/algo/invert/elimination.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using detail::batch_shape;
using detail::Checks;
using detail::Staging;

/// Unset, the call waits and throws.
using Status = std::optional<RawView>;

/// Checks a, and returns its n.
size_t side_of(const Checks& checks, const RawView& a) {
  checks.require_type("a", a, {element_type<float>, element_type<double>});
  checks.require_arithmetic(a.type());
  if (a.rank() < 2 || a.shape().back() != a.shape()[a.rank() - 2])
    checks.refuse(concat("a has the shape ", describe(a.shape()), ", but must end in a square matrix"));
  return a.shape().back();
}

Buffer<uint32_t> status_words(Checks& checks, Staging& staging, const Status& status, const Shape& batch) {
  if (!status) return staging.take<uint32_t>(element_count(batch));
  checks.require_type("status", *status, {element_type<uint32_t>});
  return Buffer<uint32_t>(staging.output(checks.writes("status", *status, batch)));
}

Event invert_checked(const Queue& queue, const RawView& a, const RawView& inverse,
                     const Buffer<uint32_t>& words) {
  if (a.size() == 0) return queue.fill(words, 0);
  Staging staging(queue);
  return staging.finish(
      detail::invert_matrices(queue, {a.shape().back(), words.size(), staging.in_rows(a, 2, &Staging::input),
                                      staging.in_rows(inverse, 2, &Staging::output), words}));
}

void throw_if_singular(const Queue& queue, size_t n, const Buffer<uint32_t>& status) {
  const std::vector<uint32_t> words = queue.download(status);
  for (size_t matrix = 0; matrix < words.size(); ++matrix) {
    if (words[matrix] == 0) continue;
    const size_t pivot = words[matrix] - 1;
    throw SingularMatrix(matrix, pivot,
                         concat(words.size() > 1 ? concat("matrix ", matrix, " of the batch") : "the matrix",
                                " is singular to working precision: pivot ", pivot, " of ", n,
                                " vanishes. Counting from 0, that row is nearly a combination of the rows "
                                "above it, or is not finite."));
  }
}

Event invert_views(const Queue& queue, const RawView& a, const RawView& inverse, const Status& status) {
  Checks checks(queue.device(), "invert");
  const size_t n = side_of(checks, a);
  checks.require_type("inverse", inverse, {a.type()});
  const Shape batch = checks.batch_of("a", inverse.rank() >= a.rank() ? inverse : a, 2);
  const RawView from = checks.reads("a", a, batch_shape(batch, {n, n}), batch.size());
  const RawView to = checks.writes("inverse", inverse, from.shape());

  Staging staging(queue);
  const Buffer<uint32_t> words = status_words(checks, staging, status, batch);
  Event done = staging.finish(invert_checked(queue, from, to, words));
  if (!status) throw_if_singular(queue, n, words);
  return done;
}

Event solve_views(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                  const Status& status) {
  Checks checks(queue.device(), "solve");
  const size_t n = side_of(checks, a);
  checks.require_type("b", b, {a.type()});
  checks.require_type("x", x, {a.type()});
  const bool vectors = b.rank() <= 1 || (b.rank() == x.rank() && b.rank() < a.rank());
  const Shape of_a = checks.batch_of("a", a, 2), of_b = checks.batch_of("b", b, vectors ? 1 : 2);
  const Shape batch = checks.common_shape({{"the batch of a", of_a}, {"that of b", of_b}});
  const Shape shape = batch_shape(batch, {n, vectors ? 1 : b.shape().back()});
  const Shape given = vectors ? batch_shape(batch, {n}) : shape;
  checks.reads("a", a);
  const RawView known = checks.reads("b", b, given, batch.size()).reshaped(shape);
  const RawView unknown = checks.writes("x", x, given).reshaped(shape);

  Staging staging(queue);
  const Buffer<uint32_t> words = status_words(checks, staging, status, of_a);
  const RawView inverse(staging.take(a.type(), a.size()), Layout(a.shape()));
  const RawView residual(staging.take(a.type(), known.size()), Layout(shape));
  const auto add_product = [&](double alpha, const RawView& left, const RawView& right, const RawView& sum) {
    GemmOptions options;
    options.alpha = alpha;
    options.beta = 1;
    return gemm(queue, left, right, sum, options);
  };
  invert_checked(queue, a, inverse, words);
  // A product with the inverse leaves a residual that grows with the condition number. One round of
  // refinement brings it down to that of a factorisation.
  copy(queue, known, residual);
  gemm(queue, inverse, residual, unknown);
  add_product(-1, a, unknown, residual);
  Event done = staging.finish(known.size() > 0 ? add_product(1, inverse, residual, unknown) : queue.marker());
  if (!status) throw_if_singular(queue, n, words);
  return done;
}

RawView as_matrices(const Checks& checks, size_t n, const RawView& a, const Buffer<uint32_t>* status) {
  const size_t size = element_count({n, n});
  if (size == 0 ? a.size() != 0 : a.size() % size != 0)
    checks.refuse(
        concat("a has ", a.size(), " elements, which is no whole number of ", n, "x", n, " matrices"));
  return a.reshaped({size > 0 ? a.size() / size : status ? status->size() : 0, n, n});
}

}  // namespace

void invert(const Queue& queue, const RawView& a, const RawView& inverse) {
  invert_views(queue, a, inverse, {});
}

Event invert(const Queue& queue, const RawView& a, const RawView& inverse, const RawView& status) {
  return invert_views(queue, a, inverse, status);
}

void solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x) {
  solve_views(queue, a, b, x, {});
}

Event solve(const Queue& queue, const RawView& a, const RawView& b, const RawView& x, const RawView& status) {
  return solve_views(queue, a, b, x, status);
}

Event detail::invert(const Queue& queue, size_t n, const RawView& a, const RawView& inverse,
                     const Buffer<uint32_t>* status) {
  return invert_views(queue, as_matrices({queue.device(), "invert"}, n, a, status), inverse,
                      status ? Status(*status) : Status());
}

Event detail::solve(const Queue& queue, size_t n, size_t columns, const RawView& a, const RawView& b,
                    const RawView& x, const Buffer<uint32_t>* status) {
  const Checks checks(queue.device(), "solve");
  const RawView matrices = as_matrices(checks, n, a, status);
  return solve_views(queue, matrices, checks.fit("b", b, {matrices.shape()[0], n, columns}), x,
                     status ? Status(*status) : Status());
}

}  // namespace clkit
