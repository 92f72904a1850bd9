// Checks a call of invert or solve, and reports singular matrices.

#include <clkit/algo/invert/invert.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/algo/invert/elimination.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {
namespace {

void require_size(const char* call, const char* name, const RawBuffer& buffer, const Shape& shape) {
  if (buffer.size() == element_count(shape)) return;
  throw Error(concat(call, ": ", name, " has ", buffer.size(), " elements, but must be ", describe(shape)),
              CL_INVALID_VALUE);
}

size_t count_matrices(const char* call, const Queue& queue, size_t n, const RawBuffer& a,
                      const Buffer<uint32_t>* status) {
  if (a.type() == element_type<double>) queue.device().require_fp64(concat(call, " of doubles"));
  const size_t size = element_count({n, n});
  if (size == 0 ? !a.empty() : a.size() % size != 0) {
    throw Error(
        concat(call, ": a has ", a.size(), " elements, which is no whole number of ", n, "x", n, " matrices"),
        CL_INVALID_VALUE);
  }
  const size_t matrices = size > 0 ? a.size() / size : status ? status->size() : 0;
  if (status) require_size(call, "status", *status, {matrices});
  return matrices;
}

void require_apart(const char* call, const char* names, const RawBuffer& input, const RawBuffer& output) {
  if (!input.overlaps(output)) return;
  throw Error(concat(call, ": ", names, " overlap, but the input is needed until the end"),
              CL_MEM_COPY_OVERLAP);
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

}  // namespace

Event invert(const Queue& queue, size_t n, const RawBuffer& a, const RawBuffer& inverse,
             const Buffer<uint32_t>* status) {
  const size_t matrices = count_matrices("invert", queue, n, a, status);
  require_size("invert", "inverse", inverse, {matrices, n, n});
  require_apart("invert", "a and inverse", a, inverse);
  if (a.empty()) return status ? queue.fill(*status, 0) : Event();

  Workspace workspace(queue);
  const Inversion job{n, matrices, a, inverse, status ? *status : workspace.take<uint32_t>(matrices)};
  Event done = invert_matrices(queue, job);
  if (!status) throw_if_singular(queue, n, job.status);
  return done;
}

Event solve(const Queue& queue, size_t n, size_t columns, const RawBuffer& a, const RawBuffer& b,
            const RawBuffer& x, const Buffer<uint32_t>* status) {
  const size_t matrices = count_matrices("solve", queue, n, a, status);
  require_size("solve", "b", b, {matrices, n, columns});
  require_size("solve", "x", x, {matrices, n, columns});
  require_apart("solve", "a and x", a, x);
  require_apart("solve", "b and x", b, x);

  Workspace workspace(queue);
  const RawBuffer inverse = workspace.take(a.type(), a.size()), residual = workspace.take(b.type(), b.size());
  const Buffer<uint32_t> words = status ? *status : workspace.take<uint32_t>(matrices);
  invert(queue, n, a, inverse, &words);
  if (b.empty()) return queue.marker();

  const auto multiply = [&](const RawBuffer& left, const RawBuffer& right, double alpha, double beta,
                            const RawBuffer& out) {
    GemmOptions options;
    options.alpha = alpha;
    options.beta = beta;
    options.batch = matrices;
    return gemm(queue, n, columns, n, left, right, out, options);
  };
  // A product with the inverse leaves a residual that grows with the condition number. One round
  // of refinement brings it down to that of a factorisation.
  multiply(inverse, b, 1, 0, x);
  queue.copy(Buffer<uint32_t>(b), Buffer<uint32_t>(residual));
  multiply(a, x, -1, 1, residual);
  Event done = multiply(inverse, residual, 1, 1, x);
  if (!status) throw_if_singular(queue, n, words);
  return done;
}

}  // namespace clkit::detail
