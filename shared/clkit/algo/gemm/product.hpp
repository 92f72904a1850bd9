#pragma once

#include <clkit/algo/gemm/gemm.hpp>

namespace clkit::detail {

/// One operand of a product. Kernels take buffer.whole() and buffer.offset().
struct Operand {
  RawBuffer buffer;  // its type() is ushort for bfloat16
  bool transposed;
  size_t leading;  // elements from one stored row to the next
  size_t stride;   // elements from one product of the batch to the next
};

/// A call of gemm that has been checked, with every default filled in. No size is 0, nor is alpha.
struct Product {
  size_t m, n, k, batch;
  Operand a, b, c;
  double alpha, beta;
  Precision precision;
  size_t sharing_bytes = SIZE_MAX;
};

/// By fused multiply-adds, for float and double on any device.
Event plain_product(const Queue& queue, const Product& product);

/// For 16-bit inputs, doubles, and floats in a precision other than fp32: on tensor cores if the
/// device has them for that type.
Event tensor_product(const Queue& queue, const Product& product);

}  // namespace clkit::detail
