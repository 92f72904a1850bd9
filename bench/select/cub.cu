#include "selection.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_select.cuh>

namespace {

struct IsOdd {
  template <class T>
  __device__ bool operator()(T value) const {
    return value % 2;
  }
};

template <class T>
bench::Contender keep_odd(const Selection<T>& selection, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<T> in(selection.values), kept(selection.n), count(1);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in.get(), kept.get(), count.get(), in.size(), IsOdd());
  });
  return {run, bench::cuda_wait,
          [&selection, kept, count] { return selection.verify(kept.download(), count.download()[0]); }};
}

const bench::Peers<Selection<uint32_t>, Selection<uint64_t>> peers("CUB", bench::Runs::on_nvidia,
                                                                   keep_odd<uint32_t>, keep_odd<uint64_t>);

}  // namespace
