#include "selection.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_select.cuh>

namespace {

struct IsOdd {
  __device__ bool operator()(uint32_t value) const { return value % 2; }
};

bench::Contender keep_odd(const Selection& selection, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<uint32_t> in(selection.values), kept(selection.n), count(1);
  const auto run = bench::with_cub_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in.get(), kept.get(), count.get(), in.size(), IsOdd());
  });
  return {run, bench::cuda_wait,
          [&selection, kept, count] { return selection.verify(kept.download(), count.download()[0]); }};
}

const bench::Peer<Selection> peer("CUB", bench::Runs::on_nvidia, keep_odd);

}  // namespace
