#include "transform.hpp"

#include <harness/cuda_parts.hpp>

#include <cufft.h>

namespace {

bench::Contender transform(const Transform& problem, const clkit::Queue& /*queue*/) {
  std::vector<int> lengths = problem.lengths();
  cufftHandle handle = 0;
  bench::require_success(cufftPlanMany(&handle, lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                                       CUFFT_C2C, problem.batch),
                         "cufftPlanMany");
  const std::shared_ptr<void> owner(nullptr, [handle](void* /*nothing*/) { cufftDestroy(handle); });
  const bench::CudaArray<float> in(problem.in), out(problem.in.size());
  return bench::on_cuda(problem, out, [handle, owner, in, out] {
    bench::require_success(cufftExecC2C(handle, reinterpret_cast<cufftComplex*>(in.get()),
                                        reinterpret_cast<cufftComplex*>(out.get()), CUFFT_FORWARD),
                           "cufftExecC2C");
  });
}

const bench::Peer<Transform> peer("cuFFT", bench::Runs::on_nvidia, transform);

}  // namespace
