#include "matrices.hpp"

#include <cblas.h>

#include <thread>

extern "C" {
void sgetrf_(const int* m, const int* n, float* a, const int* lda, int* pivots, int* status);
void sgetri_(const int* n, float* a, const int* lda, const int* pivots, float* scratch, const int* size,
             int* status);
}

namespace {

void invert_in_place(int n, float* first, size_t count) {
  const int scratch_size = 256 * n;
  std::vector<float> scratch(scratch_size);
  std::vector<int> pivots(n);
  int status = 0;
  for (size_t i = 0; i < count; ++i, first += n * n) {
    sgetrf_(&n, &n, first, &n, pivots.data(), &status);
    sgetri_(&n, first, &n, pivots.data(), scratch.data(), &scratch_size, &status);
  }
}

// One matrix uses OpenBLAS's own threads. A batch is shared among as many, each with a loop.
bench::Contender invert(const Matrices& matrices, const clkit::Queue& /*queue*/) {
  const auto work = std::make_shared<std::vector<float>>();
  const auto run = [&matrices, work] {
    const size_t n = matrices.n, count = matrices.count, cores = openblas_get_num_threads();
    if (count == 1) return invert_in_place(n, work->data(), 1);
    openblas_set_num_threads(1);
    std::vector<std::thread> threads;
    for (size_t core = 0; core < cores; ++core) {
      const size_t first = count * core / cores, end = count * (core + 1) / cores;
      threads.emplace_back(invert_in_place, n, work->data() + first * n * n, end - first);
    }
    for (std::thread& thread : threads) thread.join();
    openblas_set_num_threads(cores);
  };
  return {run,
          {},
          [&matrices, work] { return matrices.verify(*work); },
          [&matrices, work] { *work = matrices.a; }};
}

const bench::Peer<Matrices> peer("LAPACK (OpenBLAS)", bench::Runs::on_cpu, invert);

}  // namespace
