// The input of the benchmarks of reduce, scan, select and sort.
#pragma once

#include "opencl.hpp"

namespace bench {

using Words = std::vector<uint32_t>;

/// Uniformly random 32-bit values, on the host and on the device: 1 GiB of them for a large GPU.
struct RandomValues {
  explicit RandomValues(Bench& bench, size_t divisor = 1)
      : n(bench.size({10'007, 1 << 24, 1 << 28}) / divisor),
        values(bench.random().uniform<uint32_t>(n)),
        device_values(bench.queue().upload(values)) {}

  size_t n;
  Words values;
  clkit::Buffer<uint32_t> device_values;
};

}  // namespace bench
