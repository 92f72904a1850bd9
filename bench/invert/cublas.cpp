#include "matrices.hpp"

#include <harness/cublas.hpp>

namespace {

using bench::pick;
using bench::require_success;

template <class T>
bench::Contender invert_small(const Matrices<T>& matrices, const clkit::Queue& /*queue*/) {
  if (matrices.n > 32) return {};
  const int n = matrices.n, count = matrices.count;
  const bench::CudaArray<T> a(matrices.a), inverses(a.size());
  const bench::CudaArray<T*> from = addresses(a, count), to = addresses(inverses, count);
  const bench::CudaArray<int> status(count);
  const auto run = [=, keep = a] {
    require_success(pick<T>(cublasSmatinvBatched, cublasDmatinvBatched)(bench::cublas(), n, from.get(), n,
                                                                        to.get(), n, status.get(), count),
                    "matinvBatched");
  };
  return {run, bench::cuda_wait, [&matrices, inverses] { return matrices.verify(inverses.download()); }};
}

// The factorization overwrites its input, which is restored outside the time.
template <class T>
bench::Contender invert_by_lu(const Matrices<T>& matrices, const clkit::Queue& /*queue*/) {
  if (matrices.n > 512) return {};
  const int n = matrices.n, count = matrices.count;
  const bench::CudaArray<T> a(matrices.a), factors(a.size()), inverses(a.size());
  const bench::CudaArray<T*> from = addresses(factors, count), to = addresses(inverses, count);
  const bench::CudaArray<int> pivots(matrices.count * n), status(count);
  const auto run = [=] {
    require_success(pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(bench::cublas(), n, from.get(), n,
                                                                      pivots.get(), status.get(), count),
                    "getrfBatched");
    require_success(pick<T>(cublasSgetriBatched, cublasDgetriBatched)(
                        bench::cublas(), n, from.get(), n, pivots.get(), to.get(), n, status.get(), count),
                    "getriBatched");
  };
  return {run, bench::cuda_wait, [&matrices, inverses] { return matrices.verify(inverses.download()); },
          [=] { cudaMemcpy(factors.get(), a.get(), a.bytes(), cudaMemcpyDeviceToDevice); }};
}

const bench::Peers small("cuBLAS", bench::Runs::on_nvidia, invert_small<float>, invert_small<double>);
const bench::Peers by_lu("cuBLAS getrf, getri", bench::Runs::on_nvidia, invert_by_lu<float>,
                         invert_by_lu<double>);

}  // namespace
