#include "byte_counts.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_histogram.cuh>

namespace {

bench::Contender count(const ByteCounts& problem, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<uint8_t> in(problem.bytes);
  const bench::CudaArray<uint32_t> counts(ByteCounts::bins);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.get(), counts.get(), ByteCounts::bins + 1,
                                               0, ByteCounts::bins, static_cast<int>(in.size()));
  });
  return {run, bench::cuda_wait, [&problem, counts] { return problem.verify(counts.download()); }};
}

const bench::Peer<ByteCounts> peer("CUB", bench::Runs::on_nvidia, count);

}  // namespace
