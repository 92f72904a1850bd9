// Checks a call of gemm, and hands it to the kernels for its type.

#include <clkit/algo/gemm/product.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {
namespace {

// Kernels count rows, columns and the steps between rows in 32 bits. Offsets have 64.
constexpr size_t longest_side = (size_t{1} << 31) - 1024;

struct Stored {
  const char* name;
  size_t rows, columns;
};

Operand checked_operand(const RawBuffer& buffer, Stored stored, bool transposed, size_t leading,
                        std::optional<size_t> stride, size_t batch) {
  if (transposed) std::swap(stored.rows, stored.columns);
  const auto refuse = [&](const std::string& cause) {
    throw Error(
        concat("gemm: ", stored.name, " is stored as ", stored.rows, " x ", stored.columns, ", but ", cause),
        CL_INVALID_VALUE);
  };
  if (leading == 0) leading = stored.columns;
  if (leading < stored.columns) refuse(concat("ld", stored.name, " is only ", leading));
  if (std::max(stored.rows, leading) > longest_side)
    refuse(concat("a side or step may be at most ", longest_side));

  Operand operand{buffer, transposed, leading, stride.value_or(stored.rows * leading)};
  if (stored.rows == 0 || stored.columns == 0 || batch == 0) return operand;
  const double needed = (batch - 1.0) * stride.value_or(1.0 * stored.rows * leading) +
                        (stored.rows - 1.0) * leading + stored.columns;
  if (needed > buffer.size()) {
    refuse(
        concat("its buffer has ", buffer.size(), " elements, and ", format("%.0f", needed), " are needed"));
  }
  return operand;
}

/// The elements that a product uses, if they have no gaps. Blocks of one larger matrix interleave
/// without sharing an element, so nothing is said about those.
RawBuffer dense_part(const Operand& operand, size_t rows, size_t columns, size_t batch) {
  if (operand.transposed) std::swap(rows, columns);
  const bool has_gaps = rows > 1 && operand.leading != columns;
  const size_t matrices = operand.stride == rows * columns ? batch : 1;
  return operand.buffer.slice(0, has_gaps ? 0 : matrices * rows * columns);
}

void require_separate_output(const Product& p) {
  const RawBuffer c = dense_part(p.c, p.m, p.n, p.batch);
  if (c.overlaps(dense_part(p.a, p.m, p.k, p.batch)) || c.overlaps(dense_part(p.b, p.k, p.n, p.batch))) {
    throw Error(
        "gemm: c overlaps a or b, which it would overwrite before they are read. Give it its own buffer.",
        CL_MEM_COPY_OVERLAP);
  }
}

Event scale_output(const Queue& queue, const Product& product) {
  static const TuningTable table{"gemm-scale", "clkit/algo/gemm/", {{"portable", "gemm_scale.cl", ""}}};
  const Operand& c = product.c;
  const Scalar scalar = c.buffer.type().scalar;
  const Defines defines = {{"STORED", c.buffer.type().name()},
                           {"REAL", scalar == Scalar::float64 ? "double" : "float"},
                           {"HALF", scalar == Scalar::float16},
                           {"BFLOAT16", scalar == Scalar::uint16}};
  return queue.run(tuned_program(queue.device(), table, defines).kernel("scale"),
                   cover(product.n, product.m, product.batch).groups(queue.device().traits().group_size),
                   product.n, product.beta, c.buffer.whole(), c.buffer.offset(), c.leading, c.stride);
}

}  // namespace

Event gemm(const Queue& queue, size_t m, size_t n, size_t k, const RawBuffer& a, const RawBuffer& b,
           const RawBuffer& c, const GemmOptions& options) {
  const size_t batch = options.batch;
  const Product product{
      m,
      n,
      k,
      batch,
      checked_operand(a, {"a", m, k}, options.transpose_a, options.lda, options.stride_a, batch),
      checked_operand(b, {"b", k, n}, options.transpose_b, options.ldb, options.stride_b, batch),
      checked_operand(c, {"c", m, n}, false, options.ldc, options.stride_c, batch),
      options.alpha,
      options.beta,
      options.precision,
      options.sharing_bytes};
  if (m == 0 || n == 0 || batch == 0) return {};
  if (batch > 1 && product.c.stride < n) {
    throw Error(concat("gemm: with a stride_c of ", product.c.stride, ", the batch's results overlap"),
                CL_INVALID_VALUE);
  }
  if (a.type() == element_type<double>) queue.device().require_fp64("gemm of doubles");
  if (k == 0 || options.alpha == 0) return scale_output(queue, product);

  require_separate_output(product);
  const bool plain = a.type() == element_type<float> && options.precision == Precision::fp32;
  return plain ? plain_product(queue, product) : tensor_product(queue, product);
}

}  // namespace clkit::detail
