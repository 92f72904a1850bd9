// What the peers that use OpenBLAS share.
#pragma once

#include "bench.hpp"

#include <cblas.h>

#include <thread>

namespace bench {

/// OpenBLAS falls back to slow kernels on a processor that it does not know, so this says which it chose.
inline const std::string openblas = clkit::concat("OpenBLAS ", openblas_get_corename());

/// Calls `solve(first, end)` for parts of a batch. One problem uses OpenBLAS's own threads; several are
/// shared among as many, each with a loop.
template <class Solve>
void share_batch(size_t count, Solve solve) {
  if (count == 1) return solve(0, 1);
  const size_t cores = openblas_get_num_threads();
  openblas_set_num_threads(1);
  std::vector<std::thread> threads;
  for (size_t core = 1; core < cores; ++core)
    threads.emplace_back(solve, count * core / cores, count * (core + 1) / cores);
  solve(0, count / cores);
  for (std::thread& thread : threads) thread.join();
  openblas_set_num_threads(cores);
}

}  // namespace bench
