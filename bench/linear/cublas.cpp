#include "on_cuda.hpp"

#include <harness/cublas.hpp>

namespace {

template <class T>
bench::Contender factor_batch(const Problem<T>& problem, const clkit::Queue& /*queue*/) {
  if (problem.count == 1 || (problem.kind != Kind::lu && problem.kind != Kind::qr)) return {};
  const OnCuda<T> p{problem};
  const auto run = [=, matrices = addresses(p.a, p.count), taus = addresses(p.values, p.count)] {
    int status = 0;
    bench::require_success(
        p.problem.kind == Kind::lu
            ? pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(bench::cublas(), p.n, matrices.get(), p.n,
                                                                p.pivots.get(), p.status.get(), p.count)
            : pick<T>(cublasSgeqrfBatched, cublasDgeqrfBatched)(bench::cublas(), p.n, p.n, matrices.get(),
                                                                p.n, taus.get(), &status, p.count),
        "cuBLAS's batched factorization");
  };
  return p.contender(run, p.a);
}

const bench::Peers peers("cuBLAS", bench::Runs::on_nvidia, factor_batch<float>, factor_batch<double>);

}  // namespace
