#include "transfer.hpp"

#include <harness/cuda.hpp>

namespace {

bench::Contender copy(const Transfer& transfer, const clkit::Queue& /*queue*/) {
  const std::vector<uint32_t>& values = transfer.values;
  if (transfer.to_device) {
    const bench::CudaArray<uint32_t> array(values.size());
    const auto run = [&values, array] {
      bench::require_success(cudaMemcpy(array.get(), values.data(), array.bytes(), cudaMemcpyHostToDevice),
                             "cudaMemcpy");
    };
    return {run, bench::cuda_wait, [&values, array] { return clkit::compare(array.download(), values); }};
  }
  const bench::CudaArray<uint32_t> array(values);
  const auto back = std::make_shared<std::vector<uint32_t>>(values.size());
  const auto run = [back, array] {
    bench::require_success(cudaMemcpy(back->data(), array.get(), array.bytes(), cudaMemcpyDeviceToHost),
                           "cudaMemcpy");
  };
  return {run, {}, [&values, back] { return clkit::compare(*back, values); }};
}

const bench::Peer<Transfer> peer("cudaMemcpy", bench::Runs::on_nvidia, copy);

}  // namespace
