// eigh and svd. Both are left singular vectors of some matrix, which Jacobi's rotations find. Thousands of
// rotations leave more rounding errors than a factorization does, so a second pass starts afresh from the
// input and the vectors of the first. It needs few sweeps.

#include <clkit/algo/linear/jacobi.hpp>

#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using namespace detail;
using Output = std::optional<RawView>;

constexpr int passes = 2;

/// Scales each matrix to about 1, and returns the exponents that undo it. Waits, and throws for a matrix that
/// is not finite.
Buffer<int32_t> normalize(const Checks& checks, const Queue& queue, Workspace& workspace, const RawView& a,
                          bool is_symmetric) {
  Buffer<int32_t> exponents = workspace.take<int32_t>(count_of(a));
  const RawBuffer largest = workspace.take(a.type(), count_of(a) * columns_of(a));
  measure_columns(queue, a, is_symmetric ? Measure::largest_of_upper : Measure::largest, largest);
  for_each_column(queue, "scale_matrix", a, uint32_t{is_symmetric}, largest, exponents);
  const std::vector<int32_t> found = queue.download(exponents);
  const size_t matrix = std::find(found.begin(), found.end(), INT32_MAX) - found.begin();
  if (matrix < found.size()) {
    throw SingularMatrix(
        matrix, 0, concat(checks.algorithm(), ": ", name_of_matrix(matrix, found.size()), " is not finite."));
  }
  return exponents;
}

/// Makes the nearly orthogonal columns of `from` orthonormal in `to`, by a step of Newton's method.
void polish(const Queue& queue, const RawView& from, const RawView& to) {
  Workspace workspace(queue);
  const RawView error = new_matrices(queue, &workspace, to.type(), to.shape());
  for_each_column(queue, "scale_to_length_1", from);
  write_identity(queue, error);
  multiply_add(queue, -0.5, from.transposed(), from, 0.5, error);
  copy(queue, from, to);
  multiply_add(queue, 1, from, error, 1, to);
}

/// Puts the results in the order of their keys, where the caller wants them.
struct Results {
  const Queue& queue;
  Staging& staging;
  RawView keys;

  void write(const RawView& from, Order order, const Output& to,
             const Buffer<int32_t>& exponents = {}) const {
    if (to) put_in_order(queue, from, keys, order, as_matrices(staging, *to, &Staging::output), exponents);
  }

  void write_keys(Order order, const RawView& to, const Buffer<int32_t>& exponents) const {
    const Shape batch(to.shape().begin(), to.shape().end() - 1);
    write(keys, order, to.reshaped(batch_shape(batch, {1, columns_of(keys)})), exponents);
  }
};

Event symmetric_eigenproblem(const Queue& queue, const RawView& a, RawView values, Output vectors) {
  Checks checks(queue.device(), "eigh");
  const Shape batch = check_matrices(checks, a, true);
  const size_t n = a.shape().back();
  values = check_output(checks, "values", values, a.type(), batch_shape(batch, {n}));
  if (vectors) vectors = check_output(checks, "vectors", *vectors, a.type(), a.shape());
  if (a.size() == 0) return queue.marker();

  Staging staging(queue);
  const auto fresh = [&] { return new_matrices(queue, &staging, a.type(), {element_count(batch), n, n}); };
  const RawView s = fresh(), v = fresh(), product = fresh();
  copy(queue, a.transposed(), with_batch(s, batch));
  const Buffer<int32_t> exponents = normalize(checks, queue, staging, s, true);

  // Shifted past its least eigenvalue, s has its eigenvectors as singular vectors. s^4 says how far that is.
  multiply_add(queue, 1, s, s, 0, v);
  multiply_add(queue, 1, v, v, 0, product);
  const RawView squares = column_products(queue, staging, product, product);

  copy(queue, s, product);
  write_identity(queue, v);
  for (int pass = 0; pass < passes; ++pass) {
    for_each_column(queue, "add_shift", v, product.buffer, squares.buffer);
    orthogonalize(queue, v, product);
    polish(queue, product, v);
    multiply_add(queue, 1, s, v, 0, product);
  }

  const Results results{queue, staging, column_products(queue, staging, v, product)};
  results.write_keys(Order::ascending, values, exponents);
  results.write(v, Order::ascending, vectors);
  return staging.finish(queue.marker());
}

Event singular_values(const Queue& queue, const RawView& a, Output u, RawView values, Output vt) {
  Checks checks(queue.device(), "svd");
  const Shape batch = check_matrices(checks, a, false);
  const size_t count = element_count(batch), m = a.shape()[batch.size()], n = a.shape().back(),
               k = std::min(m, n);
  if (u) u = check_output(checks, "u", *u, a.type(), batch_shape(batch, {m, k}));
  values = check_output(checks, "s", values, a.type(), batch_shape(batch, {k}));
  Output v_out;
  if (vt) v_out = check_output(checks, "vt", *vt, a.type(), batch_shape(batch, {k, n})).transposed();
  if (a.size() == 0) return queue.marker();
  if (m < n) std::swap(u, v_out);

  Staging staging(queue);
  const auto fresh = [&](size_t rows) { return new_matrices(queue, &staging, a.type(), {count, rows, k}); };
  const RawView tall = fresh(std::max(m, n));
  copy(queue, m < n ? a.transposed() : a, with_batch(tall, batch));
  const Buffer<int32_t> exponents = normalize(checks, queue, staging, tall, false);

  // For any orthogonal v with tall * v = Q * R, the left singular vectors of v * R' are tall's right ones.
  // Once v is those, R is diagonal. The first v only sorts the columns, which saves sweeps.
  const RawView v = fresh(k), next = fresh(k);
  const Reflections directions = Reflections::of(queue, &staging, next);
  const Reflections qr = Reflections::of(queue, &staging, fresh(rows_of(tall)));
  const RawView squares = column_products(queue, staging, tall, tall);
  write_identity(queue, next);
  put_in_order(queue, next, squares, Order::largest_first, v);
  put_in_order(queue, tall, squares, Order::largest_first, qr.vectors);
  qr.factor(queue, false);
  for (int pass = 0; pass < passes; ++pass) {
    multiply_add(queue, 1, v, qr.r.transposed(), 0, next);
    // QR makes the columns orthonormal, and finds directions for those that have vanished.
    orthogonalize(queue, next, directions.vectors);
    directions.factor(queue);
    directions.write_q(queue, v);
    multiply_add(queue, 1, tall, v, 0, qr.vectors);
    qr.factor(queue, u.has_value());
  }

  if (u) qr.write_q(queue, tall);
  const Results results{queue, staging, diagonal_of(qr.r)};
  results.write_keys(Order::largest_first_with_signs, values, exponents);
  results.write(tall, Order::largest_first, u);
  results.write(v, Order::largest_first_with_signs, v_out);
  return staging.finish(queue.marker());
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
