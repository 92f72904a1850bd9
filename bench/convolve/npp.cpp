#include "filtering.hpp"

#include <harness/cuda_parts.hpp>

#include <npp.h>

namespace {

using bench::require_success;

NppStreamContext default_stream() {
  cudaDeviceProp device{};
  require_success(cudaGetDeviceProperties(&device, 0), "cudaGetDeviceProperties");
  NppStreamContext context{};
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

bench::Contender convolve(const Filtering& problem, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<float> in(problem.in), taps(problem.taps), between(in.size()), out(in.size());
  const NppStreamContext context = default_stream();
  const NppiSize size{problem.columns, problem.rows};
  const int step = problem.columns * sizeof(float);
  const auto pass = [=, &problem](auto filter, const float* from, float* to) {
    require_success(filter(from, step, size, NppiPoint{0, 0}, to, step, size, taps.get(), problem.tap_count,
                           problem.radius, NPP_BORDER_REPLICATE, context),
                    "NPP's filter");
  };
  return bench::on_cuda(problem, out, [=] {
    pass(nppiFilterRowBorder_32f_C1R_Ctx, in.get(), between.get());
    pass(nppiFilterColumnBorder_32f_C1R_Ctx, between.get(), out.get());
  });
}

const bench::Peer<Filtering> peer("NPP", bench::Runs::on_nvidia, convolve);

}  // namespace
