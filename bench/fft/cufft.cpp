#include "transform.hpp"

#include <harness/cuda_parts.hpp>

#include <cufft.h>

namespace {

bench::Contender transform(const Transform& problem, const clkit::Queue& /*queue*/) {
  std::vector<int> lengths = problem.lengths();
  cufftHandle handle = 0;
  bench::require_success(cufftPlanMany(&handle, lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                                       problem.is_real ? CUFFT_R2C : CUFFT_C2C, problem.batch),
                         "cufftPlanMany");
  const std::shared_ptr<void> owner(nullptr, [handle](void* /*nothing*/) { cufftDestroy(handle); });
  const bench::CudaArray<float> in(problem.in), out(2 * problem.device_out.size());
  return bench::on_cuda(problem, out, [handle, owner, in, out, is_real = problem.is_real] {
    auto* results = reinterpret_cast<cufftComplex*>(out.get());
    bench::require_success(
        is_real ? cufftExecR2C(handle, in.get(), results)
                : cufftExecC2C(handle, reinterpret_cast<cufftComplex*>(in.get()), results, CUFFT_FORWARD),
        "cufftExec");
  });
}

const bench::Peer<Transform> peer("cuFFT", bench::Runs::on_nvidia, transform);

}  // namespace
