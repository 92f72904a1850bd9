#include "on_cuda.hpp"

#include <cusolverDn.h>

// Calls the function of this name for T.
#define CALL(name, ...) \
  bench::require_success(pick<T>(cusolverDnS##name, cusolverDnD##name)(handle, __VA_ARGS__), #name)

namespace {

constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto with_vectors = CUSOLVER_EIG_MODE_VECTOR;

// QR, then Q' * b. The substitution with the small R is left out of its time, and done for the check.
template <class T>
bench::Contender least_squares(cusolverDnHandle_t handle, const OnCuda<T>& p) {
  T *a = p.a.get(), *b = p.b.get(), *taus = p.values.get();
  int to_factor = 0, to_apply = 0;
  CALL(geqrf_bufferSize, p.m, p.n, a, p.m, &to_factor);
  CALL(ormqr_bufferSize, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, p.m, 1, p.n, a, p.m, taus, b, p.m, &to_apply);
  const bench::CudaArray<T> work(std::max(to_factor, to_apply));
  const auto run = [=] {
    CALL(geqrf, p.m, p.n, a, p.m, taus, work.get(), work.size(), p.status.get());
    CALL(ormqr, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, p.m, 1, p.n, a, p.m, taus, b, p.m, work.get(), work.size(),
         p.status.get());
  };
  bench::Contender contender = p.contender(run, p.b);
  contender.check = [p] {
    const std::vector<T> r = p.a.download();
    std::vector<T> x = p.b.download();
    for (size_t j = p.n; j-- > 0;) {
      x[j] /= r[j * p.m + j];
      for (size_t i = 0; i < j; ++i) x[i] -= r[j * p.m + i] * x[j];
    }
    return p.problem.verify({x, {}, {}, {}});
  };
  return contender;
}

template <class T>
bench::Contender one_matrix(cusolverDnHandle_t handle, const OnCuda<T>& p) {
  const int n = p.n;
  T *a = p.a.get(), *values = p.values.get();
  int size = 0, *status = p.status.get();
  const auto with_work = [&](auto call, const bench::CudaArray<T>& result) {
    return p.contender([=, work = bench::CudaArray<T>(size + 1)] { call(work.get()); }, result);
  };
  switch (p.problem.kind) {
    case Kind::lu:
      CALL(getrf_bufferSize, n, n, a, n, &size);
      return with_work([=](T* work) { CALL(getrf, n, n, a, n, work, p.pivots.get(), status); }, p.a);
    case Kind::cholesky:
      CALL(potrf_bufferSize, lower, n, a, n, &size);
      return with_work([=](T* work) { CALL(potrf, lower, n, a, n, work, size, status); }, p.a);
    case Kind::qr:
      CALL(geqrf_bufferSize, n, n, a, n, &size);
      return with_work([=](T* work) { CALL(geqrf, n, n, a, n, values, work, size, status); }, p.a);
    case Kind::eigh:
      CALL(syevd_bufferSize, with_vectors, lower, n, a, n, values, &size);
      return with_work(
          [=](T* work) { CALL(syevd, with_vectors, lower, n, a, n, values, work, size, status); }, p.a);
    case Kind::svd:
      CALL(gesvd_bufferSize, n, n, &size);
      return with_work(
          [=](T* work) {
            CALL(gesvd, 'S', 'S', n, n, a, n, values, p.u.get(), n, p.vt.get(), n, work, size, nullptr,
                 status);
          },
          p.u);
    default: return least_squares(handle, p);
  }
}

template <class T>
bench::Contender batch(cusolverDnHandle_t handle, const OnCuda<T>& p) {
  const int n = p.n, count = p.count;
  T *a = p.a.get(), *values = p.values.get(), *u = p.u.get(), *v = p.vt.get();
  int size = 0, *status = p.status.get();
  if (p.problem.kind == Kind::cholesky)
    return p.contender(
        [=, starts = addresses(p.a, count)] { CALL(potrfBatched, lower, n, starts.get(), n, status, count); },
        p.a);
  if (p.problem.kind == Kind::eigh && n <= 32) {  // beyond that it misses the tolerance
    syevjInfo_t settings;
    bench::require_success(cusolverDnCreateSyevjInfo(&settings), "cusolverDnCreateSyevjInfo");
    CALL(syevjBatched_bufferSize, with_vectors, lower, n, a, n, values, &size, settings, count);
    const auto run = [=, work = bench::CudaArray<T>(size + 1)] {
      CALL(syevjBatched, with_vectors, lower, n, a, n, values, work.get(), size, status, settings, count);
    };
    return p.contender(run, p.a);
  }
  if (p.problem.kind != Kind::svd || n > 32) return {};
  gesvdjInfo_t settings;
  bench::require_success(cusolverDnCreateGesvdjInfo(&settings), "cusolverDnCreateGesvdjInfo");
  CALL(gesvdjBatched_bufferSize, with_vectors, n, n, a, n, values, u, n, v, n, &size, settings, count);
  const auto run = [=, work = bench::CudaArray<T>(size + 1)] {
    CALL(gesvdjBatched, with_vectors, n, n, a, n, values, u, n, v, n, work.get(), size, status, settings,
         count);
  };
  return p.contender(run, p.u, true);
}

cusolverDnHandle_t solver() {
  static cusolverDnHandle_t handle = nullptr;
  if (!handle) bench::require_success(cusolverDnCreate(&handle), "cusolverDnCreate");
  return handle;
}

template <class T>
bench::Contender solve(const Problem<T>& problem, const clkit::Queue& /*queue*/) {
  return (problem.count == 1 ? one_matrix<T> : batch<T>)(solver(), OnCuda<T>{problem});
}

const bench::Peers peers("cuSOLVER", bench::Runs::on_nvidia, solve<float>, solve<double>);

#if CUSOLVER_VERSION >= 11701

template <class T>
bench::Contender eigh_batch(const Problem<T>& problem, const clkit::Queue& /*queue*/) {
  if (problem.count == 1 || problem.kind != Kind::eigh) return {};
  const OnCuda<T> p{problem};
  const cudaDataType type = sizeof(T) == 8 ? CUDA_R_64F : CUDA_R_32F;
  cusolverDnParams_t settings;
  bench::require_success(cusolverDnCreateParams(&settings), "cusolverDnCreateParams");
  size_t on_device = 0, on_host = 0;
  bench::require_success(
      cusolverDnXsyevBatched_bufferSize(solver(), settings, with_vectors, lower, p.n, type, p.a.get(), p.n,
                                        type, p.values.get(), type, &on_device, &on_host, p.count),
      "syevBatched_bufferSize");
  const auto run = [=, work = bench::CudaArray<char>(on_device + 1),
                    room = std::vector<char>(on_host)]() mutable {
    bench::require_success(cusolverDnXsyevBatched(solver(), settings, with_vectors, lower, p.n, type,
                                                  p.a.get(), p.n, type, p.values.get(), type, work.get(),
                                                  on_device, room.data(), on_host, p.status.get(), p.count),
                           "syevBatched");
  };
  return p.contender(run, p.a);
}

const bench::Peers newer_peers("cuSOLVER syevBatched", bench::Runs::on_nvidia, eigh_batch<float>,
                               eigh_batch<double>);

#endif

}  // namespace
