#include "matrices.hpp"

#include <harness/openblas.hpp>

// Fortran's numbers go by address.
using In = const int&;
extern "C" {
void sgetrf_(In m, In n, float* a, In lda, int* pivots, int& status);
void dgetrf_(In m, In n, double* a, In lda, int* pivots, int& status);
void sgetri_(In n, float* a, In lda, const int* pivots, float* scratch, In size, int& status);
void dgetri_(In n, double* a, In lda, const int* pivots, double* scratch, In size, int& status);
}

namespace {

template <class T>
bench::Contender invert(const Matrices<T>& matrices, const clkit::Queue& /*queue*/) {
  const auto work = std::make_shared<std::vector<T>>();
  const auto invert_some = [n = matrices.n, work](size_t first, size_t end) {
    std::vector<T> scratch(256 * n);
    std::vector<int> pivots(n);
    int status = 0;
    for (size_t i = first; i < end; ++i) {
      T* a = &(*work)[i * n * n];
      bench::pick<T>(sgetrf_, dgetrf_)(n, n, a, n, pivots.data(), status);
      bench::pick<T>(sgetri_, dgetri_)(n, a, n, pivots.data(), scratch.data(), scratch.size(), status);
    }
  };
  return {[=, &matrices] { bench::share_batch(matrices.count, invert_some); },
          {},
          [&matrices, work] { return matrices.verify(*work); },
          [&matrices, work] { *work = matrices.a; }};
}

const bench::Peers peers("LAPACK (OpenBLAS)", bench::Runs::on_cpu, invert<float>, invert<double>);

}  // namespace
