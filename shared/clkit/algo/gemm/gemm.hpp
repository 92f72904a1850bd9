#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// How a product of floats is computed. A device without tensor cores takes the last two as fp32.
enum class Precision {
  fp32,   // fused multiply-adds in single precision
  tf32,   // on tensor cores, with the inputs rounded to 11 significant bits
  split,  // nearly as accurate as fp32, from several products on tensor cores
};

struct GemmOptions {
  /// c = alpha * a * b + beta * c. With a beta of 0, c is not read.
  double alpha = 1, beta = 0;
  /// a is stored as k x m; b is stored as n x k.
  bool transpose_a = false, transpose_b = false;

  // Views have their own steps and batch, so the fields from lda to stride_c are only for buffers.
  /// Elements from one stored row to the next. 0 means that there is no gap between rows.
  size_t lda = 0, ldb = 0, ldc = 0;
  /// The number of independent products.
  size_t batch = 1;
  /// Elements from one product's matrix to the next. Unset, they follow each other; 0 shares one a or b.
  std::optional<size_t> stride_a, stride_b, stride_c;

  Precision precision = Precision::fp32;
  /// In fp32 on NVIDIA, the most scratch bytes to spend on sharing out the last tiles along k.
  size_t sharing_bytes = SIZE_MAX;
};

/// c = a * b. The last two axes are the matrix, and those before them the batch, in which a and b are
/// broadcast. The inputs are float, double, half or bfloat16. The last two are summed in fp32, and their c
/// may also be float.
Event gemm(const Queue& queue, const RawView& a, const RawView& b, const RawView& c,
           const GemmOptions& options = {});

namespace detail {
Event gemm(const Queue& queue, size_t m, size_t n, size_t k, const RawView& a, const RawView& b,
           const RawView& c, const GemmOptions& options);
}

/// The same for row-major matrices in buffers: a is m x k, b is k x n and c is m x n.
template <class In, class Out>
Event gemm(const Queue& queue, size_t m, size_t n, size_t k, const Buffer<In>& a, const Buffer<In>& b,
           const Buffer<Out>& c, const GemmOptions& options = {}) {
  constexpr bool narrow = std::is_same_v<In, half> || std::is_same_v<In, bfloat16>;
  static_assert(narrow || std::is_same_v<In, float> || std::is_same_v<In, double>,
                "gemm multiplies float, double, half or bfloat16");
  static_assert(std::is_same_v<Out, In> || (narrow && std::is_same_v<Out, float>),
                "c has the type of a and b, or is float when they have 16 bits");
  return detail::gemm(queue, m, n, k, a, b, c, options);
}

}  // namespace clkit
