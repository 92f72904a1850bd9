#include "on_cuda.hpp"

#include <cublas_v2.h>

namespace {

template <class T>
bench::Contender factor_batch(const Problem<T>& problem, const clkit::Queue& /*queue*/) {
  if (problem.count == 1 || (problem.kind != Kind::lu && problem.kind != Kind::qr)) return {};
  cublasHandle_t handle;
  bench::require_success(cublasCreate(&handle), "cublasCreate");
  const OnCuda<T> p{problem};
  const auto run = [=, matrices = p.addresses(p.a), taus = p.addresses(p.values)] {
    int status = 0;
    bench::require_success(
        p.problem.kind == Kind::lu
            ? pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(handle, p.n, matrices.get(), p.n,
                                                                p.pivots.get(), p.status.get(), p.count)
            : pick<T>(cublasSgeqrfBatched, cublasDgeqrfBatched)(handle, p.n, p.n, matrices.get(), p.n,
                                                                taus.get(), &status, p.count),
        "cuBLAS's batched factorization");
  };
  return p.contender(run, p.a);
}

const bench::Peer<Problem<float>> floats("cuBLAS", bench::Runs::on_nvidia, factor_batch<float>);
const bench::Peer<Problem<double>> doubles("cuBLAS", bench::Runs::on_nvidia, factor_batch<double>);

}  // namespace
