// The parts of tensor_product(), which tensor.cpp chooses between.
#pragma once

#include <clkit/algo/gemm/product.hpp>

namespace clkit::detail {

inline constexpr const char* tensor_folder = "clkit/algo/tensor/";

/// The name in formats.h of a buffer's elements.
const char* format_of(const RawBuffer& buffer);

inline bool is_split(const Product& product) {
  return product.a.buffer.type() == element_type<float> && product.precision == Precision::split;
}

/// How many different matrices a batch has of this operand.
inline size_t matrices_of(const Operand& operand, size_t batch) { return operand.stride == 0 ? 1 : batch; }

/// For 16-bit inputs on any device: copies them to floats, and calls plain_product().
Event widened_product(const Queue& queue, const Product& product);

/// Finishes a product whose sums are in `parts`: for each matrix of the batch, `slices` dense
/// matrices of float or double that add up to a * b.
Event finish_product(const Queue& queue, const Product& product, const RawBuffer& parts, size_t slices);

/// The families of tensor-core kernels. Only `mma` keeps to what the driver promises: the others need
/// more than 48 KiB of local memory, and `wgmma` the second build too.
enum class Family { mma, hopper_doubles, wgmma };

/// On NVIDIA's tensor cores. If the driver refuses the kernel, throws before it enqueues anything.
Event tensor_core_product(const Queue& queue, const Product& product, Family family);

/// Cuts a product into several, none of whose a, b or c has more than `most` elements, unless one row has.
std::vector<Product> pieces_of(const Product& product, uint64_t most);

}  // namespace clkit::detail
