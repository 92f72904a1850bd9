// What the peers that run on CUDA share.
#pragma once

#include "bench.hpp"

#include <cuda_runtime.h>

namespace bench {

/// For the status of any CUDA library, in all of which 0 means success.
template <class Status>
void require_success(Status status, const char* call) {
  if (status != 0) throw clkit::Error(clkit::concat(call, " failed with status ", static_cast<int>(status)));
}

inline void cuda_wait() { require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); }

/// An array on the GPU. Copies share its memory, so a lambda may capture it by value.
template <class T>
class CudaArray {
 public:
  /// Poisoned, as the library's outputs are.
  explicit CudaArray(size_t count) : count_(count) {
    void* address = nullptr;
    require_success(cudaMalloc(&address, bytes()), "cudaMalloc");
    memory_.reset(address, cudaFree);
    require_success(cudaMemset(address, 0xff, bytes()), "cudaMemset");
  }
  explicit CudaArray(const std::vector<T>& values) : CudaArray(values.size()) {
    require_success(cudaMemcpy(get(), values.data(), bytes(), cudaMemcpyHostToDevice), "cudaMemcpy");
  }

  T* get() const { return static_cast<T*>(memory_.get()); }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * sizeof(T); }

  std::vector<T> download() const {
    std::vector<T> values(count_);
    require_success(cudaMemcpy(values.data(), get(), bytes(), cudaMemcpyDeviceToHost), "cudaMemcpy");
    return values;
  }

 private:
  size_t count_;
  std::shared_ptr<void> memory_;
};

/// Where each of `count` equal parts of the array starts, for the calls that take a batch.
template <class T>
CudaArray<T*> addresses(const CudaArray<T>& array, size_t count) {
  std::vector<T*> starts(count);
  for (size_t i = 0; i < count; ++i) starts[i] = array.get() + i * (array.size() / count);
  return CudaArray<T*>(starts);
}

}  // namespace bench
