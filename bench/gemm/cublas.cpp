// cuBLAS is column-major, so it is asked for c' = b' a'. Beside a split product it computes in true fp32.

#include "product.hpp"

#include <harness/cublas.hpp>

#include <cublasLt.h>

namespace {

using bench::require_success;
using clkit::bfloat16;
using clkit::half;

template <class T>
constexpr cudaDataType type = std::is_same_v<T, half>       ? CUDA_R_16F
                              : std::is_same_v<T, bfloat16> ? CUDA_R_16BF
                              : std::is_same_v<T, float>    ? CUDA_R_32F
                                                            : CUDA_R_64F;

template <class T>
struct OnCuda {
  const Product<T>& p;
  bench::CudaArray<T> a{p.a}, b{p.b}, c{p.device_c.size()};
  typename Product<T>::Real one = 1, zero = 0;
  cublasOperation_t of_a = p.options.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                    of_b = p.options.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
  cublasComputeType_t arithmetic = std::is_same_v<T, double> ? CUBLAS_COMPUTE_64F
                                   : p.options.precision == clkit::Precision::tf32
                                       ? CUBLAS_COMPUTE_32F_FAST_TF32
                                       : CUBLAS_COMPUTE_32F;
};

template <class T>
bench::Contender multiply(const Product<T>& p, const clkit::Queue& /*queue*/) {
  const OnCuda<T> on{p};
  const auto run = [&p, on] {
    require_success(
        p.options.batch == 1
            ? cublasGemmEx(bench::cublas(), on.of_b, on.of_a, p.n, p.m, p.k, &on.one, on.b.get(), type<T>,
                           p.ldb(), on.a.get(), type<T>, p.lda(), &on.zero, on.c.get(), type<T>, p.n,
                           on.arithmetic, CUBLAS_GEMM_DEFAULT)
            : cublasGemmStridedBatchedEx(bench::cublas(), on.of_b, on.of_a, p.n, p.m, p.k, &on.one,
                                         on.b.get(), type<T>, p.ldb(), p.k * p.n, on.a.get(), type<T>,
                                         p.lda(), p.m * p.k, &on.zero, on.c.get(), type<T>, p.n, p.m * p.n,
                                         p.options.batch, on.arithmetic, CUBLAS_GEMM_DEFAULT),
        "cublasGemmEx");
  };
  return {run, bench::cuda_wait, [&p, on] {
            p.cublas_place = p.errors.size();
            return p.verify(on.c.download());
          }};
}

template <class T>
auto layout(const bench::CudaArray<T>& matrices, size_t column_length, int32_t batch) {
  const int64_t stride = matrices.size() / batch;
  cublasLtMatrixLayout_t made;
  require_success(
      cublasLtMatrixLayoutCreate(&made, type<T>, column_length, stride / column_length, column_length),
      "cublasLtMatrixLayoutCreate");
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  return std::shared_ptr<cublasLtMatrixLayoutOpaque_t>(made, cublasLtMatrixLayoutDestroy);
}

// With the first kernel that its heuristic names, and the scratch memory that NVIDIA advises for Hopper.
template <class T>
bench::Contender multiply_lt(const Product<T>& p, const clkit::Queue& /*queue*/) {
  const OnCuda<T> on{p};
  const auto handle = reinterpret_cast<cublasLtHandle_t>(bench::cublas());
  const auto a = layout(on.a, p.lda(), p.options.batch), b = layout(on.b, p.ldb(), p.options.batch),
             c = layout(on.c, p.n, p.options.batch);
  const auto call = std::make_shared<cublasLtMatmulDescOpaque_t>();
  require_success(cublasLtMatmulDescInit(call.get(), on.arithmetic, type<decltype(on.one)>),
                  "cublasLtMatmulDescInit");
  cublasLtMatmulDescSetAttribute(call.get(), CUBLASLT_MATMUL_DESC_TRANSA, &on.of_b, sizeof on.of_b);
  cublasLtMatmulDescSetAttribute(call.get(), CUBLASLT_MATMUL_DESC_TRANSB, &on.of_a, sizeof on.of_a);

  const uint64_t scratch_bytes = 32 << 20;
  cublasLtMatmulPreferenceOpaque_t preference{};
  require_success(cublasLtMatmulPreferenceInit(&preference), "cublasLtMatmulPreferenceInit");
  cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &scratch_bytes,
                                       sizeof scratch_bytes);
  cublasLtMatmulHeuristicResult_t chosen{};
  int found = 0;
  cublasLtMatmulAlgoGetHeuristic(handle, call.get(), b.get(), a.get(), c.get(), c.get(), &preference, 1,
                                 &chosen, &found);
  if (found == 0) return {};

  const auto run = [=, scratch = bench::CudaArray<char>(scratch_bytes)] {
    require_success(cublasLtMatmul(handle, call.get(), &on.one, on.b.get(), b.get(), on.a.get(), a.get(),
                                   &on.zero, on.c.get(), c.get(), on.c.get(), c.get(), &chosen.algo,
                                   scratch.get(), scratch_bytes, nullptr),
                    "cublasLtMatmul");
  };
  return {run, bench::cuda_wait, [&p, on] { return p.verify(on.c.download()); }};
}

const bench::Peers peers("cuBLAS", bench::Runs::on_nvidia, multiply<half>, multiply<bfloat16>,
                         multiply<float>, multiply<double>);
const bench::Peers lt_peers("cuBLASLt", bench::Runs::on_nvidia, multiply_lt<half>, multiply_lt<bfloat16>,
                            multiply_lt<float>, multiply_lt<double>);

}  // namespace
