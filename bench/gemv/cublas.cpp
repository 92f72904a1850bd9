#include "product.hpp"

#include <harness/cuda_parts.hpp>

#include <cublas_v2.h>

namespace {

// cuBLAS is column-major, so it sees the transpose of a.
bench::Contender multiply(const Product& product, const clkit::Queue& /*queue*/) {
  static cublasHandle_t handle = nullptr;
  if (!handle) bench::require_success(cublasCreate(&handle), "cublasCreate");
  const cublasOperation_t operation = product.transposed ? CUBLAS_OP_N : CUBLAS_OP_T;
  const int n = product.side;
  const bench::CudaArray<float> a(product.a), x(product.x), y(n);
  return bench::on_cuda(product, y, [=] {
    const float one = 1, zero = 0;
    bench::require_success(
        cublasSgemv(handle, operation, n, n, &one, a.get(), n, x.get(), 1, &zero, y.get(), 1), "cublasSgemv");
  });
}

const bench::Peer<Product> peer("cuBLAS", bench::Runs::on_nvidia, multiply);

}  // namespace
