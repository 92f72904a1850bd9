#include "product.hpp"

#include <harness/cublas.hpp>
#include <harness/cuda_parts.hpp>

namespace {

// cuBLAS is column-major, so it sees the transpose of a.
template <class T>
bench::Contender multiply(const Product<T>& p, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<T> a(p.a), x(p.x), y(p.device_out.size());
  return bench::on_cuda(p, y, [=, &p] {
    const T one = 1, zero = 0;
    bench::require_success(bench::pick<T>(cublasSgemv, cublasDgemv)(
                               bench::cublas(), p.transposed ? CUBLAS_OP_N : CUBLAS_OP_T, p.columns, p.rows,
                               &one, a.get(), p.columns, x.get(), 1, &zero, y.get(), 1),
                           "cuBLAS's gemv");
  });
}

const bench::Peers peers("cuBLAS", bench::Runs::on_nvidia, multiply<float>, multiply<double>);

}  // namespace
