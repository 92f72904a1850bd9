#include <clkit/algo/gemm/product.hpp>

#include <algorithm>

namespace clkit::detail {

RawView scratch_matrices(Workspace& workspace, ElementType type, const Shape& shape, bool transposed,
                         size_t multiple) {
  const size_t leading = round_up(shape[transposed ? 1 : 2], multiple);
  const size_t stride = shape[transposed ? 2 : 1] * leading;
  return {workspace.take(type, shape[0] * stride),
          Layout(shape, {stride, transposed ? 1 : leading, transposed ? leading : 1})};
}

RawView copied(const Queue& queue, Workspace& workspace, const RawView& matrices, ElementType type,
               bool transposed, size_t multiple) {
  const bool shared = storage_of(matrices).stride == 0;
  const RawView from = shared ? matrices.sliced(0, 0, 1) : matrices;
  RawView to = scratch_matrices(workspace, type, from.shape(), transposed, multiple);
  to.is_bfloat16 = from.is_bfloat16 && type == from.type();
  copy(queue, from, to);
  if (shared) to.layout.shape[0] = matrices.shape()[0], to.layout.strides[0] = 0;
  return to;
}

std::array<Product, 2> halves(const Product& product, size_t axis) {
  // Long sides are cut at a whole number of tiles, which also keeps the second half aligned.
  const size_t length = axis == 3 ? product.k() : product.c.shape()[axis];
  const size_t middle = round_up(length / 2, length > 512 ? 256 : 1);
  const auto part = [&](size_t start, size_t stop) {
    Product block = product;
    if (axis != 2) block.a = product.a.sliced(axis == 3 ? 2 : axis, start, stop);
    if (axis != 1) block.b = product.b.sliced(axis == 3 ? 1 : axis, start, stop);
    if (axis != 3) block.c = product.c.sliced(axis, start, stop);
    if (axis == 3 && start > 0) block.beta = 1;
    return block;
  };
  return {part(0, middle), part(middle, length)};
}

std::vector<Product> cut_product(Product product, uint64_t most) {
  const double m = product.m(), n = product.n(), k = product.k();
  std::vector<Product> blocks;
  if (std::max({m * k, k * n, m * n}) * product.batch() <= most || product.c.size() == 1) {
    blocks.push_back(std::move(product));
    return blocks;
  }

  for (const Product& half : halves(product, product.batch() > 1 ? 0 : m > n ? 1 : 2)) {
    for (const Product& smaller : cut_product(half, most)) blocks.push_back(smaller);
  }
  return blocks;
}

}  // namespace clkit::detail
