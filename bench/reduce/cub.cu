#include "sum.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_reduce.cuh>

namespace {

bench::Contender reduce(const Sum& sum, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<uint32_t> in(sum.values), result(1);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in.get(), result.get(), static_cast<int>(in.size()));
  });
  return {run, bench::cuda_wait, [&sum, result] { return sum.verify(result.download()); }};
}

const bench::Peer<Sum> peer("CUB", bench::Runs::on_nvidia, reduce);

}  // namespace
