#include <clkit/algo/gemm/product.hpp>

namespace clkit::detail {

Event tensor_product(const Queue& queue, const Product& product) {
  if (product.a.buffer.type().size == 2) throw Unsupported("gemm has no kernel for 16-bit matrices");
  return plain_product(queue, product);
}

}  // namespace clkit::detail
