// What the peers that use CUB share.
#pragma once

#include "cuda.hpp"

namespace bench {

/// A run of `call(scratch, bytes)`, whose scratch memory is measured and allocated beforehand.
template <class Call>
std::function<void()> with_cub_scratch(Call call) {
  size_t needed = 0;
  require_success(call(nullptr, needed), "CUB's size query");
  return [call, scratch = CudaArray<char>(needed)] {
    size_t bytes = scratch.size();
    require_success(call(scratch.get(), bytes), "CUB");
  };
}

}  // namespace bench
