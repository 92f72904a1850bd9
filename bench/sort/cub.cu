#include "sorting.hpp"

#include <harness/cub.hpp>

#include <cub/device/device_radix_sort.cuh>

namespace {

/// An array with a spare of its size, between which CUB may sort without a final copy.
template <class T>
struct Sortable {
  explicit Sortable(const std::vector<T>& values)
      : original(values), data(values.size()), spare(values.size()) {}

  void restore() {
    bench::require_success(cudaMemcpy(data.get(), original.get(), data.bytes(), cudaMemcpyDeviceToDevice),
                           "cudaMemcpy");
    buffers = {data.get(), spare.get()};
  }
  std::vector<T> download() const { return (buffers.selector == 0 ? data : spare).download(); }

  bench::CudaArray<T> original, data, spare;
  cub::DoubleBuffer<T> buffers;
};

template <class T>
bench::Contender sort(const Sorting<T>& sorting, const clkit::Queue& /*queue*/) {
  const auto keys = std::make_shared<Sortable<T>>(sorting.values);
  const auto payload = std::make_shared<Sortable<uint32_t>>(sorting.positions);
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

const bench::Peers<Sorting<uint32_t>, Sorting<uint64_t>> peers("CUB", bench::Runs::on_nvidia, sort<uint32_t>,
                                                               sort<uint64_t>);

}  // namespace
