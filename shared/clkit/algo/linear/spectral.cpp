// eigh and svd. Both are left singular vectors of some matrix, which Jacobi's rotations find. Thousands of
// rotations leave more rounding errors than a factorization does, so a second pass starts afresh from the
// input and the vectors of the first. It needs few sweeps.

#include <clkit/algo/linear/jacobi.hpp>

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/base/text.hpp>

namespace clkit {
namespace {

using namespace detail;
using Output = std::optional<RawView>;

constexpr int passes = 2;

/// Scales each matrix by a power of two, so that its largest element is from 1 to 2. Returns the exponents
/// that undo it. Waits, and throws for a matrix that is not finite.
RawView normalize(const Checks& checks, const Queue& queue, Workspace& workspace, const RawView& a) {
  const Buffer<int32_t> exponents = workspace.take<int32_t>(count_of(a));
  const Expression each("!isfinite(a) ? INT_MAX : a == 0 ? -2000 : ilogb(a)", {{"a", a}});
  reduce(queue, each, RawView(exponents), Operator::max());
  const std::vector<int32_t> found = queue.download(exponents);
  const size_t matrix = std::find(found.begin(), found.end(), INT32_MAX) - found.begin();
  if (matrix < found.size()) {
    throw SingularMatrix(
        matrix, 0, concat(checks.algorithm(), ": ", name_of_matrix(matrix, found.size()), " is not finite."));
  }
  RawView spread = for_each_matrix(exponents, {found.size()});
  map(queue, {"ldexp(x, sense * exponent)", {{"x", a}, {"sense", -1}, {"exponent", spread}}}, a);
  return spread;
}

/// Makes columns that are nearly orthogonal orthonormal, by a step of Newton's method.
void polish(const Queue& queue, const RawView& v, const RawView& spare) {
  Workspace workspace(queue);
  const RawView unit = new_matrices(queue, &workspace, v.type(), v.shape());
  map(queue, {"x / sqrt(square)", {{"x", v}, {"square", column_products(queue, workspace, v, v)}}}, unit);
  write_identity(queue, spare);
  multiply_add(queue, -0.5, unit.transposed(), unit, 0.5, spare);
  copy(queue, unit, v);
  multiply_add(queue, 1, unit, spare, 1, v);
}

/// Puts the results in the order of their keys, where the caller wants them.
struct Results {
  const Queue& queue;
  Staging& staging;
  RawView keys;

  void write(const RawView& from, const Output& to) const {
    if (to) put_in_order(queue, from, keys, as_matrices(staging, *to, &Staging::output));
  }

  void write_values(const RawView& from, const RawView& exponents, const RawView& to) const {
    const RawView scaled = new_matrices(queue, &staging, from.type(), from.shape());
    map(queue, {"ldexp(x, sense * exponent)", {{"x", from}, {"sense", 1}, {"exponent", exponents}}}, scaled);
    write(scaled,
          to.reshaped(batch_shape({to.shape().begin(), to.shape().end() - 1}, {1, columns_of(from)})));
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
  map(queue, {"i / n % n >= i % n ? a : mirrored", {{"n", n}, {"a", a}, {"mirrored", a.transposed()}}},
      with_batch(s, batch));
  const RawView exponents = normalize(checks, queue, staging, s);

  // Shifted past its least eigenvalue, s has its eigenvectors as singular vectors. The eighth root of the sum
  // of the squares of s^4 is little more than that takes.
  const RawBuffer shifts = staging.take(a.type(), count_of(s));
  multiply_add(queue, 1, s, s, 0, v);
  multiply_add(queue, 1, v, v, 0, product);
  dot(queue, product, product, shifts);
  map(queue, {"1.0625f * sqrt(sqrt(sqrt(fmax(x, 1))))", {{"x", shifts}}}, shifts);

  copy(queue, s, product);
  write_identity(queue, v);
  for (int pass = 0; pass < passes; ++pass) {
    map(queue,
        {"sv + shift * v", {{"sv", product}, {"shift", for_each_matrix(shifts, {count_of(s)})}, {"v", v}}},
        v);
    orthogonalize(queue, v, v);
    polish(queue, v, product);
    multiply_add(queue, 1, s, v, 0, product);
  }

  const RawView quotients = column_products(queue, staging, v, product);
  const RawView keys = column_products(queue, staging, v, v);
  map(queue, {"x / y", {{"x", quotients}, {"y", keys}}}, quotients);
  scale_and_add(queue, -1, quotients, 0, keys);
  const Results results{queue, staging, keys};
  results.write_values(quotients, exponents, values);
  results.write(v, vectors);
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
  const RawView exponents = normalize(checks, queue, staging, tall);

  // For any orthogonal v with tall * v = Q * R, the left singular vectors of v * R' are tall's right ones.
  // Once v is those, R is diagonal. The first v only sorts the columns, which saves sweeps.
  const RawView v = fresh(k), next = fresh(k);
  const Reflections directions = Reflections::of(queue, &staging, next);
  const Reflections qr = Reflections::of(queue, &staging, fresh(rows_of(tall)));
  const RawView squares = column_products(queue, staging, tall, tall);
  write_identity(queue, next);
  put_in_order(queue, next, squares, v);
  put_in_order(queue, tall, squares, qr.vectors);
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

  const RawView diagonal = diagonal_of(qr.r), keys(staging.take(a.type(), count * k), Layout({count, 1, k}));
  const auto take_sign = [&](const RawView& from, const RawView& to) {
    map(queue, {"signbit(sign) ? -x : x", {{"sign", diagonal}, {"x", from}}}, to);
  };
  take_sign(diagonal, keys);
  const Results results{queue, staging, keys};
  results.write_values(keys, exponents, values);
  if (u) {
    take_sign(v, v);
    qr.write_q(queue, tall);
  }
  results.write(tall, u);
  results.write(v, v_out);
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
