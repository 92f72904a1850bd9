#include <clkit/array/matrices.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit::detail {

Shape check_matrices(Checks& checks, const RawView& a, bool square) {
  checks.require_type("a", a, {element_type<float>, element_type<double>});
  checks.require_arithmetic(a.type());
  if (a.rank() < 2 || (square && a.shape().back() != a.shape()[a.rank() - 2])) {
    checks.refuse(concat("a has the shape ", describe(a.shape()), ", but must end in a ",
                         square ? "square " : "", "matrix"));
  }
  if (std::max(a.shape().back(), a.shape()[a.rank() - 2]) > size_t{1} << 30)
    checks.refuse("a side may be at most 2^30");
  return checks.batch_of("a", checks.reads("a", a), 2);
}

RawView check_output(Checks& checks, const char* name, const RawView& out, ElementType type,
                     const Shape& shape) {
  checks.require_type(name, out, {type});
  return checks.writes(name, out, shape);
}

void check_status(Checks& checks, const std::optional<RawView>& status, const Shape& batch) {
  if (status) check_output(checks, "status", *status, element_type<uint32_t>, batch);
}

std::string name_of_matrix(size_t matrix, size_t count) {
  return count > 1 ? concat("matrix ", matrix, " of the batch") : "the matrix";
}

Storage storage_of(const RawView& matrices) {
  const Shape &shape = matrices.shape(), &strides = matrices.layout.strides;
  const bool transposed = strides[2] != 1 && (strides[1] == 1 || shape[2] > 1);
  const size_t down = transposed ? 2 : 1, along = transposed ? 1 : 2;
  // An axis of length 1 may have any stride.
  const size_t leading = shape[down] > 1 ? strides[down] : std::max(strides[down], shape[along]);
  return {(strides[along] == 1 || shape[along] == 1) && leading >= shape[along], transposed, leading,
          shape[0] > 1 ? strides[0] : 0};
}

RawView matrices_in(const Checks& checks, const char* name, const RawView& buffer, Shape shape,
                    bool transposed, size_t leading, std::optional<size_t> stride) {
  const size_t rows = shape[transposed ? 2 : 1], columns = shape[transposed ? 1 : 2];
  const auto refuse = [&](const std::string& cause) {
    checks.refuse(concat(name, " is stored as ", rows, " x ", columns, ", but ", cause));
  };
  if (leading == 0) leading = columns;
  if (leading < columns) refuse(concat("ld", name, " is only ", leading));

  Layout layout(std::move(shape), {stride.value_or(rows * leading), leading, 1});
  if (transposed) std::swap(layout.strides[1], layout.strides[2]);
  if (layout.extent() > buffer.size())
    refuse(concat("its buffer has ", buffer.size(), " elements, and ", layout.extent(), " are needed"));
  return buffer.with(std::move(layout));
}

Event scale_and_add(const Queue& queue, double alpha, const RawView& sums, double beta, const RawView& out) {
  if (beta == 0) return map(queue, {"alpha * sums", {{"alpha", alpha}, {"sums", sums}}}, out);
  return map(queue,
             {"alpha * sums + beta * old", {{"alpha", alpha}, {"sums", sums}, {"beta", beta}, {"old", out}}},
             out);
}

Event scale(const Queue& queue, double beta, const RawView& out) {
  return beta == 0 ? map(queue, {"0", {}}, out) : scale_and_add(queue, beta, out, 0, out);
}

}  // namespace clkit::detail
