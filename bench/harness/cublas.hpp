#pragma once

#include "cuda.hpp"

#include <cublas_v2.h>

namespace bench {

inline cublasHandle_t cublas() {
  static cublasHandle_t handle = nullptr;
  if (!handle) require_success(cublasCreate(&handle), "cublasCreate");
  return handle;
}

}  // namespace bench
