// Checks a call of invert or solve, and reports singular matrices.

#include <clkit/algo/invert/invert.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/algo/invert/elimination.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using detail::Checks;
using detail::Staging;

/// Unset, the call waits and throws.
using Status = std::optional<RawView>;

Shape with_axes(Shape batch, const Shape& own) {
  batch.insert(batch.end(), own.begin(), own.end());
  return batch;
}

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
  const RawView from = checks.reads("a", a, with_axes(batch, {n, n}), batch.size());
  const RawView to = checks.writes("inverse", inverse, from.shape());

  Staging staging(queue);
  const Buffer<uint32_t> words = status_words(checks, staging, status, batch);
  Event done = staging.finish(invert_checked(queue, from, to, words));
  if (!status) throw_if_singular(queue, n, words);
  return done;
}

/// A product with the inverse leaves a residual that grows with the condition number. One round of
/// refinement brings it down to that of a factorisation. x is dense, and in b's shape.
Event apply_inverse(const Queue& queue, const RawView& a, const RawView& inverse, const RawView& b,
                    const RawBuffer& x) {
  Staging staging(queue);
  const RawView forth = staging.in_rows(a, 2, &Staging::input),
                back = staging.in_rows(inverse, 2, &Staging::input);
  const RawBuffer residual = staging.take(b.type(), b.size());
  const auto multiply = [&](const RawView& left, const RawBuffer& right, double alpha, double beta,
                            const RawBuffer& out) {
    const size_t n = left.shape()[1];
    GemmOptions options;
    options.alpha = alpha;
    options.beta = beta;
    options.batch = left.shape()[0];
    options.stride_a = left.layout.strides[0];
    options.lda = left.layout.strides[1];
    return detail::gemm(queue, n, b.size() / options.batch / n, n, left.buffer, right, out, options);
  };
  copy(queue, b, residual);
  multiply(back, residual, 1, 0, x);
  multiply(forth, x, -1, 1, residual);
  return multiply(back, residual, 1, 1, x);
}

Event solve_views(const Queue& queue, const RawView& a, const RawView& b, const RawView& x,
                  const Status& status) {
  Checks checks(queue.device(), "solve");
  const size_t n = side_of(checks, a);
  checks.require_type("b", b, {a.type()});
  checks.require_type("x", x, {a.type()});
  const bool vectors = b.rank() <= 1 || (b.rank() == x.rank() && b.rank() < a.rank());
  const Shape own = vectors ? Shape{n} : Shape{n, b.shape().back()}, of_a = checks.batch_of("a", a, 2);
  const Shape batch =
      checks.common_shape({{"the batch of a", of_a}, {"that of b", checks.batch_of("b", b, own.size())}});
  const RawView matrices = checks.reads("a", a, with_axes(batch, {n, n}), batch.size());
  const RawView known = checks.reads("b", b, with_axes(batch, own), batch.size());

  Staging staging(queue);
  const RawBuffer unknown = staging.output(checks.writes("x", x, known.shape()));
  const Buffer<uint32_t> words = status_words(checks, staging, status, of_a);
  const RawView inverse(staging.take(a.type(), a.size()), Layout(a.shape()));
  Event done = invert_checked(queue, a, inverse, words);
  if (!unknown.empty())
    done = apply_inverse(queue, matrices, inverse.broadcast_to(matrices.shape()), known, unknown);
  done = staging.finish(done);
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
