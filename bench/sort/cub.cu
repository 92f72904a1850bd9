#include "sorting.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_radix_sort.cuh>

namespace {

/// An array with a spare of its size, between which CUB may sort without a final copy.
struct Sortable {
  explicit Sortable(const bench::Words& values)
      : original(values), data(values.size()), spare(values.size()) {}

  void restore() {
    bench::require_success(cudaMemcpy(data.get(), original.get(), data.bytes(), cudaMemcpyDeviceToDevice),
                           "cudaMemcpy");
    buffers = {data.get(), spare.get()};
  }
  bench::Words download() const { return (buffers.selector == 0 ? data : spare).download(); }

  bench::CudaArray<uint32_t> original, data, spare;
  cub::DoubleBuffer<uint32_t> buffers;
};

bench::Contender sort(const Sorting& sorting, const clkit::Queue& /*queue*/) {
  const auto keys = std::make_shared<Sortable>(sorting.values),
             payload = std::make_shared<Sortable>(sorting.positions);
  const int n = sorting.n;
  const auto run = bench::with_cub_scratch([=, pairs = sorting.has_payload](void* scratch, size_t& bytes) {
    return pairs ? cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->buffers, payload->buffers, n)
                 : cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->buffers, n);
  });
  const auto check = [&sorting, keys, payload] {
    return sorting.verify(keys->download(), payload->download());
  };
  const auto restore = [=] {
    keys->restore();
    payload->restore();
  };
  return {run, bench::cuda_wait, check, restore};
}

const bench::Peer<Sorting> peer("CUB", bench::Runs::on_nvidia, sort);

}  // namespace
