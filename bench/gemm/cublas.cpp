#include "product.hpp"

#include <harness/cuda.hpp>

#include <cublas_v2.h>

namespace {

// The default math mode computes in true fp32. cuBLAS is column-major, so it is asked for c' = b' a'.
bench::Contender multiply(const Product& product, const clkit::Queue& /*queue*/) {
  static cublasHandle_t handle = nullptr;
  if (!handle) bench::require_success(cublasCreate(&handle), "cublasCreate");
  const int m = product.m, n = product.n, k = product.k;
  const bench::CudaArray<float> a(product.a), b(product.b), c(product.m * product.n);
  const auto run = [=] {
    const float one = 1, zero = 0;
    bench::require_success(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.get(), n, a.get(),
                                       k, &zero, c.get(), n),
                           "cublasSgemm");
  };
  return {run, bench::cuda_wait, [&product, c] { return product.verify(c.download()); }};
}

const bench::Peer<Product> peer("cuBLAS", bench::Runs::on_nvidia, multiply);

}  // namespace
