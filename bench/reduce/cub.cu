#include "sum.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_reduce.cuh>

namespace {

template <class T>
bench::Contender reduce(const Sum<T>& sum, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<T> in(sum.values), result(1);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in.get(), result.get(), static_cast<int>(in.size()));
  });
  return {run, bench::cuda_wait, [&sum, result] { return sum.verify(result.download()); }};
}

const bench::Peers<Sum<uint32_t>, Sum<uint64_t>> peers("CUB", bench::Runs::on_nvidia, reduce<uint32_t>,
                                                       reduce<uint64_t>);

}  // namespace
