#include "product.hpp"

#include <harness/cuda.hpp>

#include <cublas_v2.h>

namespace {

cublasHandle_t shared_handle() {
  static cublasHandle_t handle = nullptr;
  if (!handle) bench::require_success(cublasCreate(&handle), "cublasCreate");
  return handle;
}

// cuBLAS is column-major, so it is asked for c' = b' a'. Beside a split product it computes in true fp32.
template <class T, cudaDataType type>
bench::Contender multiply(const TensorProduct<T>& product, const clkit::Queue& /*queue*/) {
  const int m = product.m, n = product.n, k = product.k;
  const cublasComputeType_t arithmetic = type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                                         : product.precision == clkit::Precision::tf32
                                             ? CUBLAS_COMPUTE_32F_FAST_TF32
                                             : CUBLAS_COMPUTE_32F;
  const bench::CudaArray<T> a(product.a), b(product.b), c(product.m * product.n);
  const auto run = [=] {
    const std::conditional_t<type == CUDA_R_64F, double, float> one = 1, zero = 0;
    bench::require_success(
        cublasGemmEx(shared_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.get(), type, n, a.get(),
                     type, k, &zero, c.get(), type, n, arithmetic, CUBLAS_GEMM_DEFAULT),
        "cublasGemmEx");
  };
  product.met_cublas = true;
  return {run, bench::cuda_wait, [&product, c] { return product.verify(c.download()); }};
}

template <class T, cudaDataType type>
struct Cublas : bench::Peer<TensorProduct<T>> {
  Cublas() : bench::Peer<TensorProduct<T>>("cuBLAS", bench::Runs::on_nvidia, multiply<T, type>) {}
};

const Cublas<clkit::half, CUDA_R_16F> halves;
const Cublas<clkit::bfloat16, CUDA_R_16BF> bfloat16s;
const Cublas<float, CUDA_R_32F> floats;
const Cublas<double, CUDA_R_64F> doubles;

}  // namespace
