#include "counting.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_histogram.cuh>

namespace {

template <class T>
bench::Contender count(const Counting<T>& problem, const clkit::Queue& /*queue*/) {
  using Edge = decltype(T{} + 0);
  const bench::CudaArray<T> in(problem.values);
  const bench::CudaArray<uint32_t> counts(problem.bins);
  const auto run = bench::with_cub_scratch([=, bins = problem.bins](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in.get(), counts.get(), bins + 1, Edge(0),
                                               Edge(bins), static_cast<int>(in.size()));
  });
  return {run, bench::cuda_wait, [&problem, counts] { return problem.verify(counts.download()); }};
}

const bench::Peers<Counting<uint8_t>, Counting<float>> peers("CUB", bench::Runs::on_nvidia, count<uint8_t>,
                                                             count<float>);

}  // namespace
