#pragma once

#include "problem.hpp"

#include <harness/cuda.hpp>

/// A problem's arrays on the GPU. The peers overwrite their input, which is restored outside the time.
template <class T>
struct OnCuda {
  using Array = bench::CudaArray<T>;

  /// `result` holds Results::matrix. `vt` may hold the transposes instead.
  bench::Contender contender(const std::function<void()>& run, const Array& result,
                             bool has_v = false) const {
    const auto check = [*this, result, has_v] {
      Results<T> results{result.download(), values.download(), vt.download(), pivots.download()};
      const size_t side = problem.n;
      for (size_t row = 0; has_v && row < problem.count * side; ++row) {
        const size_t i = row % side;
        for (size_t j = 0; j < i; ++j)
          std::swap(results.vt[row * side + j], results.vt[(row - i + j) * side + i]);
      }
      return problem.verify(results);
    };
    const auto restore = [*this] {
      cudaMemcpy(a.get(), original.get(), a.bytes(), cudaMemcpyDeviceToDevice);
      cudaMemcpy(b.get(), problem.b.data(), problem.b.size() * sizeof(T), cudaMemcpyHostToDevice);
    };
    return {run, bench::cuda_wait, check, restore};
  }

  const Problem<T>& problem;
  int m = problem.m, n = problem.n, count = problem.count;
  Array original{problem.a}, a{problem.a.size()}, b{problem.m}, values{problem.count * problem.n};
  Array u{problem.kind == Kind::svd ? a.size() : 1}, vt{u.size()};
  bench::CudaArray<int> pivots{values.size()}, status{problem.count};
};
