#pragma once

#include "cuda.hpp"
#include "parts.hpp"

namespace bench {

template <class T>
ReadPart parts_of(const CudaArray<T>& array) {
  return [array](void* to, size_t offset, size_t bytes) {
    const char* from = reinterpret_cast<const char*>(array.get()) + offset;
    require_success(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "cudaMemcpy");
  };
}

/// The contender that runs on CUDA and writes `out`, which `problem.verify(ReadPart)` checks.
template <class Problem, class T>
Contender on_cuda(const Problem& problem, const CudaArray<T>& out, const std::function<void()>& run) {
  return {run, cuda_wait, [&problem, out] { return problem.verify(parts_of(out)); }};
}

}  // namespace bench
