// 16-bit products without tensor cores. Widening costs a few operations for each element and the
// product thousands, so these run about as fast as the device's own kernel for floats.

#include <clkit/algo/tensor/tensor.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {
namespace {

/// Runs a kernel of tensor_convert.cl on the stored matrices of an operand.
template <class... More>
Event convert(const Queue& queue, const char* kernel, const Operand& operand, size_t rows, size_t columns,
              size_t matrices, const More&... more) {
  static const TuningTable table{"gemm-convert",
                                 tensor_folder,
                                 {{"cpu", "tensor_convert.cl", "GROUP=1 RUN=4096"},
                                  {"ampere", "tensor_convert.cl", "GROUP=256 RUN=1"},
                                  {"portable", "tensor_convert.cl", "GROUP=64 RUN=8"}}};
  const TunedProgram& tuned = tuned_program(queue.device(), table, {{"STORED", format_of(operand.buffer)}});
  const size_t runs = matrices * rows * divide_up(columns, tuned["RUN"]);
  return queue.run(tuned.kernel(kernel), cover(runs).groups(tuned["GROUP"]), rows, columns, matrices,
                   operand.buffer.whole(), operand.buffer.offset(), operand.leading, operand.stride, more...);
}

Operand widened(const Queue& queue, Workspace& workspace, const Operand& operand, size_t rows, size_t columns,
                size_t batch) {
  if (operand.transposed) std::swap(rows, columns);
  const size_t matrices = matrices_of(operand, batch);
  const Buffer<float> wide = workspace.take<float>(matrices * rows * columns);
  convert(queue, "widen", operand, rows, columns, matrices, wide);
  return {wide, operand.transposed, columns, matrices > 1 ? rows * columns : 0};
}

}  // namespace

Event finish_product(const Queue& queue, const Product& product, const RawBuffer& parts, size_t slices) {
  return convert(queue, "finish", product.c, product.m, product.n, product.batch, parts, slices,
                 product.alpha, product.beta);
}

Event widened_product(const Queue& queue, const Product& product) {
  Workspace workspace(queue);
  Product wide = product;
  wide.a = widened(queue, workspace, product.a, product.m, product.k, product.batch);
  wide.b = widened(queue, workspace, product.b, product.k, product.n, product.batch);
  if (product.c.buffer.type() == element_type<float>) return plain_product(queue, wide);

  wide.c = {workspace.take<float>(product.batch * product.m * product.n), false, product.n,
            product.m * product.n};
  wide.alpha = 1;
  wide.beta = 0;
  plain_product(queue, wide);
  return finish_product(queue, product, wide.c.buffer, 1);
}

}  // namespace clkit::detail
