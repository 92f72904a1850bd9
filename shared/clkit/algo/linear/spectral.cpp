// eigh and svd: the checks, the scaling, and the order of the results. bands.hpp does the work.

#include <clkit/algo/linear/bands.hpp>
#include <clkit/array/short_launches.hpp>

#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using namespace detail;
using Output = std::optional<RawView>;

/// Runs a kernel of columns.cl.
template <class... More>
Event for_each_column(const Queue& queue, const char* kernel, const RawView& a, const More&... more) {
  static const TuningTable table{
      "columns", linear_folder, {{"cpu", "columns.cl", "GROUP=1"}, {"portable", "columns.cl", "GROUP=32"}}};
  const TunedProgram& tuned = tuned_program(queue.device(), table, defines_for(queue, a));
  return queue.run(tuned.kernel(kernel), in_groups(tuned, count_of(a) * columns_of(a)), a.buffer.whole(),
                   MatrixSteps(a), rows_of(a), columns_of(a), more...);
}

/// Waits, and throws for the first matrix that has no exponent.
void require_finite(const Checks& checks, const Queue& queue, const Buffer<int32_t>& exponents) {
  const std::vector<int32_t> found = queue.download(exponents);
  const size_t matrix = std::find(found.begin(), found.end(), INT32_MAX) - found.begin();
  if (matrix < found.size()) {
    throw SingularMatrix(
        matrix, 0, concat(checks.algorithm(), ": ", name_of_matrix(matrix, found.size()), " is not finite."));
  }
}

/// Scales each matrix to about 1, and returns the exponents that undo it.
Buffer<int32_t> normalize(const Checks& checks, const Queue& queue, Workspace& workspace, const RawView& a,
                          bool is_symmetric) {
  Buffer<int32_t> exponents = workspace.take<int32_t>(count_of(a));
  const RawBuffer largest = workspace.take(a.type(), count_of(a) * columns_of(a));
  measure_columns(queue, a, is_symmetric ? Measure::largest_of_upper : Measure::largest, largest);
  for_each_column(queue, "scale_matrix", a, uint32_t{is_symmetric}, largest, exponents);
  require_finite(checks, queue, exponents);
  return exponents;
}

RawView as_rows(const RawView& values) {
  return values.reshaped(
      batch_shape({values.shape().begin(), values.shape().end() - 1}, {1, values.shape().back()}));
}

constexpr size_t largest_small = 32;

template <size_t EachUnit>
bool are_few(const Device& device, const RawView& matrices) {
  return count_of(matrices) <= EachUnit * device.info().compute_units;
}

/// For square matrices of up to that many rows.
Event solve_small(const Queue& queue, const RawView& a, bool is_symmetric, const RawBuffer& exponents,
                  const RawView& values, const Output& right, const Output& left) {
  Staging staging(queue);
  const RawView in = as_matrices(staging, a, &Staging::input);
  const MatrixTable::File file{"small_spectrum.cl", nullptr};
  const MatrixTable::Sizes tiny{has_at_most<8>, "spectrum-tiny"}, few{are_few<2>, "spectrum-few"},
      several{are_few<6>, "spectrum-several"};
  static const MatrixTable table{"spectrum-small",
                                 linear_folder,
                                 {{"gpu", file, "GROUP=32 JACOBI=1", tiny},
                                  {"gpu", file, "GROUP=256 JACOBI=1", few},
                                  {"gpu", file, "GROUP=128 JACOBI=1", several},
                                  {"cpu", file, "GROUP=1"},
                                  {"portable", file, "GROUP=32"}}};
  Defines defines = defines_for(queue, a);
  // LEAF sizes the local memory, which limits how many groups run at once.
  defines.insert(defines.end(), {{"SYMMETRIC", is_symmetric}, {"LEAF", round_up(a.shape().back(), 8)}});
  const TunedProgram& tuned = table.choose(queue.device(), in, defines).program;

  const auto output = [&](const Output& view) {
    return view ? as_matrices(staging, *view, &Staging::output)
                : RawView(RawBuffer(queue.device(), a.type(), 0), Layout({0, 0, 0}));
  };
  const RawView w = output(as_rows(values)), v = output(right), u = output(left);
  const size_t n = rows_of(in), at_once = jobs_in_a_launch(queue.device(), 64 * n * n * n);
  return staging.finish(in_parts(queue, count_of(in), at_once, [&](size_t first, size_t count) {
    return queue.run(tuned.kernel("solve_small"), in_groups(tuned, count), first, in.buffer.whole(),
                     MatrixSteps(in), n, exponents, w.buffer.whole(), MatrixSteps(w), v.buffer.whole(),
                     MatrixSteps(v), u.buffer.whole(), MatrixSteps(u));
  }));
}

Event solve_small_and_check(const Checks& checks, const Queue& queue, const RawView& a, bool is_symmetric,
                            const RawView& values, const Output& right, const Output& left) {
  Workspace workspace(queue);
  const Buffer<int32_t> exponents = workspace.take<int32_t>(values.size() / values.shape().back());
  Event done = repeatable(solve_small, queue, a, is_symmetric, exponents, values, right, left);
  require_finite(checks, queue, exponents);
  return done;
}

/// Puts the results in the order of their values, where the caller wants them.
struct Results {
  const Queue& queue;
  Staging& staging;
  RawView values;
  uint32_t descend;

  Event write(const RawView& from, const RawView& given, const Buffer<int32_t>& exponents = {}) const {
    const RawView to = as_matrices(staging, given, &Staging::output);
    return for_each_column(queue, "put_in_order", from, values.buffer.whole(), MatrixSteps(values), descend,
                           exponents, to.buffer.whole(), MatrixSteps(to));
  }

  Event finish(const RawView& to, const RawBuffer& exponents) const {
    return staging.finish(write(values, as_rows(to), Buffer<int32_t>(exponents)));
  }
};

Event solve_symmetric(const Queue& queue, const RawView& a, const RawBuffer& exponents, const RawView& values,
                      const Output& vectors) {
  Staging staging(queue);
  const Band::Solution solution = Band(queue, staging, a, true).solve(vectors.has_value());
  const Results results{queue, staging, solution.values, false};
  if (vectors) results.write(solution.right, *vectors);
  return results.finish(values, exponents);
}

Event symmetric_eigenproblem(const Queue& queue, const RawView& a, RawView values, Output vectors) {
  Checks checks(queue.device(), "eigh");
  const Shape batch = check_matrices(checks, a, true);
  const size_t n = a.shape().back();
  values = check_output(checks, "values", values, a.type(), batch_shape(batch, {n}));
  if (vectors) vectors = check_output(checks, "vectors", *vectors, a.type(), a.shape());
  if (a.size() == 0) return queue.marker();
  if (n <= largest_small) return solve_small_and_check(checks, queue, a, true, values, vectors, {});

  Workspace workspace(queue);
  const RawView work = new_matrices(queue, &workspace, a.type(), {element_count(batch), n, n});
  copy(queue, a.transposed(), with_batch(work, batch));
  return repeatable(solve_symmetric, queue, work, normalize(checks, queue, workspace, work, true), values,
                    vectors);
}

/// A matrix with more rows than columns gives way to the R of its QR.
Event solve_tall(const Queue& queue, const RawView& a, const RawBuffer& exponents, const Output& u,
                 const RawView& values, const Output& v) {
  const size_t count = count_of(a), m = rows_of(a), n = columns_of(a);
  Staging staging(queue);
  std::optional<Reflections> qr;
  if (m > n) qr.emplace(Reflections::of(queue, &staging, a)).factor(queue, u.has_value());
  const RawView square = qr ? qr->r : a, both = new_matrices(queue, &staging, a.type(), {2 * count, n, n});
  copy(queue, square, both.sliced(0, 0, count));
  copy(queue, square.transposed(), both.sliced(0, count, 2 * count));

  const Band::Solution solution = Band(queue, staging, both, false).solve(u.has_value());
  const Results results{queue, staging, solution.values, true};
  if (u && v) {
    const RawView left = qr ? new_matrices(queue, &staging, a.type(), a.shape()) : solution.left;
    if (qr) {
      queue.fill(Buffer<uint32_t>(left.buffer), 0);
      copy(queue, solution.left, left.sliced(1, 0, n));
      qr->apply(queue, left, false);
    }
    results.write(left, *u);
    results.write(solution.right, *v);
  }
  return results.finish(values, exponents);
}

Event singular_values(const Queue& queue, const RawView& a, Output u, RawView values, const Output& vt) {
  Checks checks(queue.device(), "svd");
  const Shape batch = check_matrices(checks, a, false);
  const size_t m = a.shape()[batch.size()], n = a.shape().back(), k = std::min(m, n);
  if (u) u = check_output(checks, "u", *u, a.type(), batch_shape(batch, {m, k}));
  values = check_output(checks, "s", values, a.type(), batch_shape(batch, {k}));
  Output v;
  if (vt) v = check_output(checks, "vt", *vt, a.type(), batch_shape(batch, {k, n})).transposed();
  if (a.size() == 0) return queue.marker();
  if (m == n && n <= largest_small) return solve_small_and_check(checks, queue, a, false, values, v, u);
  if (m < n) std::swap(u, v);

  Workspace workspace(queue);
  const RawView tall = new_matrices(queue, &workspace, a.type(), {element_count(batch), std::max(m, n), k});
  copy(queue, m < n ? a.transposed() : a, with_batch(tall, batch));
  return repeatable(solve_tall, queue, tall, normalize(checks, queue, workspace, tall, false), u, values, v);
}

}  // namespace

Event eigh(const Queue& queue, const RawView& a, const RawView& values) {
  return symmetric_eigenproblem(queue, a, values, {});
}

Event eigh(const Queue& queue, const RawView& a, const RawView& values, const RawView& vectors) {
  return symmetric_eigenproblem(queue, a, values, vectors);
}

Event svd(const Queue& queue, const RawView& a, const RawView& s) {
  return singular_values(queue, a, {}, s, {});
}

Event svd(const Queue& queue, const RawView& a, const RawView& u, const RawView& s, const RawView& vt) {
  return singular_values(queue, a, u, s, vt);
}

}  // namespace clkit
