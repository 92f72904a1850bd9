#include "matrices.hpp"

#include <harness/cuda.hpp>

#include <cublas_v2.h>

namespace {

bench::CudaArray<float*> addresses(const bench::CudaArray<float>& array, size_t count) {
  std::vector<float*> starts(count);
  for (size_t i = 0; i < count; ++i) starts[i] = array.get() + i * (array.size() / count);
  return bench::CudaArray<float*>(starts);
}

bench::Contender invert(const Matrices& matrices, const clkit::Queue& /*queue*/) {
  if (matrices.n > 32) return {};
  cublasHandle_t handle;
  bench::require_success(cublasCreate(&handle), "cublasCreate");
  const int n = matrices.n, count = matrices.count;
  const bench::CudaArray<float> a(matrices.a), inverses(a.size());
  const bench::CudaArray<float*> from = addresses(a, count), to = addresses(inverses, count);
  const bench::CudaArray<int> status(count);
  const auto run = [=, keep = a] {
    bench::require_success(cublasSmatinvBatched(handle, n, from.get(), n, to.get(), n, status.get(), count),
                           "cublasSmatinvBatched");
  };
  return {run, bench::cuda_wait, [&matrices, inverses] { return matrices.verify(inverses.download()); }};
}

const bench::Peer<Matrices> peer("cuBLAS", bench::Runs::on_nvidia, invert);

}  // namespace
