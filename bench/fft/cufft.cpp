#include "transform.hpp"

#include <harness/cuda_parts.hpp>

#include <cufft.h>

namespace {

template <class T>
bench::Contender transform(const Transform<T>& p, const clkit::Queue& /*queue*/) {
  using Complex = decltype(bench::pick<T>(cufftComplex{}, cufftDoubleComplex{}));
  std::vector<int> lengths = p.lengths;
  cufftHandle handle = 0;
  const cufftType kind =
      p.is_real ? bench::pick<T>(CUFFT_R2C, CUFFT_D2Z) : bench::pick<T>(CUFFT_C2C, CUFFT_Z2Z);
  bench::require_success(
      cufftPlanMany(&handle, lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0, kind, p.batch),
      "cufftPlanMany");
  const std::shared_ptr<void> owner(nullptr, [handle](void* /*nothing*/) { cufftDestroy(handle); });
  const bench::CudaArray<T> in(p.in);
  const bench::CudaArray<Complex> out(p.device_out.size());
  return bench::on_cuda(p, out, [handle, owner, in, out, &p] {
    bench::require_success(p.is_real
                               ? bench::pick<T>(cufftExecR2C, cufftExecD2Z)(handle, in.get(), out.get())
                               : bench::pick<T>(cufftExecC2C, cufftExecZ2Z)(
                                     handle, reinterpret_cast<Complex*>(in.get()), out.get(), CUFFT_FORWARD),
                           "cufftExec");
  });
}

const bench::Peers peers("cuFFT", bench::Runs::on_nvidia, transform<float>, transform<double>);

}  // namespace
