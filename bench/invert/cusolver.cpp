#include "matrices.hpp"

#include <harness/cuda.hpp>

#include <cusolverDn.h>

namespace {

// Factorises, then solves for the identity. Both overwrite their input, which is restored outside the time.
template <class T>
bench::Contender invert(const Matrices<T>& matrices, const clkit::Queue& /*queue*/) {
  if (matrices.count > 1) return {};
  static cusolverDnHandle_t handle = nullptr;
  if (!handle) bench::require_success(cusolverDnCreate(&handle), "cusolverDnCreate");
  const int n = matrices.n;
  std::vector<T> ones(matrices.a.size());
  for (size_t i = 0; i < ones.size(); i += n + 1) ones[i] = 1;
  const bench::CudaArray<T> a(matrices.a), identity(ones), factors(a.size()), inverse(a.size());

  int scratch_size = 0;
  bench::require_success(bench::pick<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize)(
                             handle, n, n, factors.get(), n, &scratch_size),
                         "getrf_bufferSize");
  const bench::CudaArray<T> scratch(scratch_size);
  const bench::CudaArray<int> pivots(n), status(1);

  const auto run = [=] {
    bench::require_success(bench::pick<T>(cusolverDnSgetrf, cusolverDnDgetrf)(
                               handle, n, n, factors.get(), n, scratch.get(), pivots.get(), status.get()),
                           "getrf");
    bench::require_success(
        bench::pick<T>(cusolverDnSgetrs, cusolverDnDgetrs)(handle, CUBLAS_OP_N, n, n, factors.get(), n,
                                                           pivots.get(), inverse.get(), n, status.get()),
        "getrs");
  };
  const auto restore = [=] {
    cudaMemcpy(factors.get(), a.get(), a.bytes(), cudaMemcpyDeviceToDevice);
    cudaMemcpy(inverse.get(), identity.get(), a.bytes(), cudaMemcpyDeviceToDevice);
  };
  return {run, bench::cuda_wait, [&matrices, inverse] { return matrices.verify(inverse.download()); },
          restore};
}

const bench::Peers peers("cuSOLVER", bench::Runs::on_nvidia, invert<float>, invert<double>);

}  // namespace
