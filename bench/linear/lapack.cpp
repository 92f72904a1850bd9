#include "problem.hpp"

#include <harness/openblas.hpp>

// Fortran's numbers go by address, and the length of each text follows the other arguments.
using In = const int&;
using Text = const char*;
template <class T>
using Getrf = void(In m, In n, T* a, In lda, int* pivots, int& status);
template <class T>
using Potrf = void(Text part, In n, T* a, In lda, int& status, size_t);
template <class T>
using Geqrf = void(In m, In n, T* a, In lda, T* tau, T* work, In size, int& status);
template <class T>
using Gels = void(Text how, In m, In n, In k, T* a, In lda, T* b, In ldb, T* work, In size, int& status,
                  size_t);
template <class T>
using Syevd = void(Text job, Text part, In n, T* a, In lda, T* values, T* work, In size, int* integers,
                   In integer_count, int& status, size_t, size_t);
template <class T>
using Gesdd = void(Text job, In m, In n, T* a, In lda, T* s, T* u, In ldu, T* vt, In ldvt, T* work, In size,
                   int* integers, int& status, size_t);

extern "C" {
Getrf<float> sgetrf_;
Getrf<double> dgetrf_;
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Geqrf<float> sgeqrf_;
Geqrf<double> dgeqrf_;
Gels<float> sgels_;
Gels<double> dgels_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
Gesdd<float> sgesdd_;
Gesdd<double> dgesdd_;
}

namespace {

template <class T>
void solve_some(const Problem<T>& problem, Results<T>& results, size_t first, size_t end) {
  const int m = problem.m, n = problem.n, integer_count = 8 * n;
  const int size = problem.kind == Kind::eigh || problem.kind == Kind::svd ? 6 * n * n + 256 * n : 256 * n;
  std::vector<T> scratch(size);
  std::vector<int> integers(integer_count);
  int status = 0;
  for (size_t i = first; i < end; ++i) {
    T *a = &results.matrix[i * m * n], *values = &results.values[i * n], *work = scratch.data();
    switch (problem.kind) {
      case Kind::lu: pick<T>(sgetrf_, dgetrf_)(n, n, a, n, &results.pivots[i * n], status); break;
      case Kind::cholesky: pick<T>(spotrf_, dpotrf_)("L", n, a, n, status, 1); break;
      case Kind::qr: pick<T>(sgeqrf_, dgeqrf_)(n, n, a, n, values, work, size, status); break;
      case Kind::least_squares:
        pick<T>(sgels_, dgels_)("N", m, n, 1, a, m, values, m, work, size, status, 1);
        std::copy_n(values, n, a);
        break;
      case Kind::eigh:
        pick<T>(ssyevd_, dsyevd_)("V", "L", n, a, n, values, work, size, integers.data(), integer_count,
                                  status, 1, 1);
        break;
      case Kind::svd:
        pick<T>(sgesdd_, dgesdd_)("O", n, n, a, n, values, nullptr, n, &results.vt[i * n * n], n, work, size,
                                  integers.data(), status, 1);
    }
  }
}

// LAPACK overwrites its input, which is restored outside the time.
template <class T>
bench::Contender solve(const Problem<T>& problem, const clkit::Queue& /*queue*/) {
  const auto results = std::make_shared<Results<T>>();
  results->values.resize(problem.count * problem.m);
  results->pivots.resize(problem.count * problem.n);
  results->vt.resize(problem.count * problem.n * problem.n);
  const auto run = [&problem, results] {
    bench::share_batch(problem.count,
                       [&](size_t first, size_t end) { solve_some(problem, *results, first, end); });
  };
  const auto restore = [&problem, results] {
    results->matrix = problem.a;
    std::copy(problem.b.begin(), problem.b.end(), results->values.begin());
  };
  return {run, {}, [&problem, results] { return problem.verify(*results); }, restore};
}

const bench::Peers peers("LAPACK (OpenBLAS)", bench::Runs::on_cpu, solve<float>, solve<double>);

}  // namespace
