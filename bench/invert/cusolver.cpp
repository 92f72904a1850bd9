#include "matrices.hpp"

#include <harness/cuda.hpp>

#include <cusolverDn.h>

namespace {

// Factorises, then solves for the identity. Both overwrite their input, which is restored outside the time.
bench::Contender invert(const Matrices& matrices, const clkit::Queue& /*queue*/) {
  if (matrices.count > 1) return {};
  cusolverDnHandle_t handle;
  bench::require_success(cusolverDnCreate(&handle), "cusolverDnCreate");
  const int n = matrices.n;
  std::vector<float> ones(matrices.a.size());
  for (size_t i = 0; i < ones.size(); i += n + 1) ones[i] = 1;
  const bench::CudaArray<float> a(matrices.a), identity(ones), factors(a.size()), inverse(a.size());

  int scratch_size = 0;
  bench::require_success(cusolverDnSgetrf_bufferSize(handle, n, n, factors.get(), n, &scratch_size),
                         "getrf_bufferSize");
  const bench::CudaArray<float> scratch(scratch_size);
  const bench::CudaArray<int> pivots(n), status(1);

  const auto run = [=] {
    bench::require_success(
        cusolverDnSgetrf(handle, n, n, factors.get(), n, scratch.get(), pivots.get(), status.get()), "getrf");
    bench::require_success(cusolverDnSgetrs(handle, CUBLAS_OP_N, n, n, factors.get(), n, pivots.get(),
                                            inverse.get(), n, status.get()),
                           "getrs");
  };
  const auto restore = [=] {
    cudaMemcpy(factors.get(), a.get(), a.bytes(), cudaMemcpyDeviceToDevice);
    cudaMemcpy(inverse.get(), identity.get(), a.bytes(), cudaMemcpyDeviceToDevice);
  };
  return {run, bench::cuda_wait, [&matrices, inverse] { return matrices.verify(inverse.download()); },
          restore};
}

const bench::Peer<Matrices> peer("cuSOLVER", bench::Runs::on_nvidia, invert);

}  // namespace
