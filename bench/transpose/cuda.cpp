#include "matrix.hpp"

#include <harness/cuda_parts.hpp>

namespace {

// The limit of any transpose: the same bytes, moved in order.
bench::Contender copy(const Matrix& matrix, const clkit::Queue& /*queue*/) {
  const bench::CudaArray<float> in(matrix.in), out(matrix.in.size());
  const auto run = [=] {
    bench::require_success(cudaMemcpyAsync(out.get(), in.get(), in.bytes(), cudaMemcpyDeviceToDevice),
                           "cudaMemcpyAsync");
  };
  return {run, bench::cuda_wait, [&matrix, out] { return matrix.verify(bench::parts_of(out), true); }};
}

const bench::Peer<Matrix> peer("device copy", bench::Runs::on_nvidia, copy);

}  // namespace
