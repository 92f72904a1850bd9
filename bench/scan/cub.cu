#include "prefix_sums.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_scan.cuh>

namespace {

template <class T>
bench::Contender scan(const PrefixSums<T>& problem, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<T> in(problem.values), sums(problem.n);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.get(), sums.get(), static_cast<int>(in.size()));
  });
  return {run, bench::cuda_wait, [&problem, sums] { return problem.verify(sums.download()); }};
}

const bench::Peers<PrefixSums<uint32_t>, PrefixSums<uint64_t>> peers("CUB", bench::Runs::on_nvidia,
                                                                     scan<uint32_t>, scan<uint64_t>);

}  // namespace
