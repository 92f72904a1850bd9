// Checks a call of invert, and reports singular matrices.

#include <clkit/algo/invert/invert.hpp>

#include <clkit/algo/invert/elimination.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using namespace detail;

void throw_if_singular(const Queue& queue, size_t n, const Buffer<uint32_t>& status) {
  const std::vector<uint32_t> words = queue.download(status);
  for (size_t matrix = 0; matrix < words.size(); ++matrix) {
    if (words[matrix] == 0) continue;
    const size_t pivot = words[matrix] - 1;
    throw SingularMatrix(matrix, pivot,
                         concat(name_of_matrix(matrix, words.size()),
                                " is singular to working precision: pivot ", pivot, " of ", n,
                                " vanishes. Counting from 0, that row is nearly a combination of the rows "
                                "above it, or is not finite."));
  }
}

Event invert_views(const Queue& queue, const RawView& a, const RawView& inverse, const MatrixStatus& status) {
  Checks checks(queue.device(), "invert");
  check_matrices(checks, a, true);
  const size_t n = a.shape().back();
  const Shape batch = checks.batch_of("a", inverse.rank() >= a.rank() ? inverse : a, 2);
  const RawView from = checks.fit("a", a, batch_shape(batch, {n, n}), batch.size());
  const RawView to = check_output(checks, "inverse", inverse, a.type(), from.shape());
  check_status(checks, status, batch);

  Staging staging(queue);
  const Buffer<uint32_t> words(status ? staging.output(*status)
                                      : staging.take<uint32_t>(element_count(batch)));
  Event done = staging.finish(
      from.size() == 0 ? queue.fill(words, 0)
                       : invert_matrices(queue, {n, words.size(), staging.in_rows(from, 2, &Staging::input),
                                                 staging.in_rows(to, 2, &Staging::output), words}));
  if (!status) throw_if_singular(queue, n, words);
  return done;
}

RawView cut_into_matrices(const Checks& checks, size_t n, const RawView& a, const Buffer<uint32_t>* status) {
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
  return detail::repeatable(invert_views, queue, a, inverse, status);
}

Event detail::invert(const Queue& queue, size_t n, const RawView& a, const RawView& inverse,
                     const Buffer<uint32_t>* status) {
  return repeatable(invert_views, queue, cut_into_matrices({queue.device(), "invert"}, n, a, status), inverse,
                    status ? MatrixStatus(*status) : MatrixStatus());
}

Event detail::solve(const Queue& queue, size_t n, size_t columns, const RawView& a, const RawView& b,
                    const RawView& x, const Buffer<uint32_t>* status) {
  const Checks checks(queue.device(), "solve");
  const RawView matrices = cut_into_matrices(checks, n, a, status);
  const RawView known = checks.fit("b", b, {matrices.shape()[0], n, columns});
  if (status) return clkit::solve(queue, matrices, known, x, *status);
  clkit::solve(queue, matrices, known, x);
  return {};
}

}  // namespace clkit
