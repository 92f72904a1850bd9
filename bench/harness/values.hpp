// The input of the benchmarks of reduce, scan, select and sort.
#pragma once

#include "opencl.hpp"

namespace bench {

/// Uniformly random whole numbers, on the host and on the device.
template <class T>
struct RandomValues {
  RandomValues(Bench& bench, size_t count)
      : n(count), values(bench.random().uniform<T>(n)), device_values(bench.queue().upload(values)) {}

  size_t n;
  std::vector<T> values;
  clkit::Buffer<T> device_values;
};

/// 1 GiB of 32-bit values for a large GPU.
inline size_t usual_count(const Bench& bench) { return bench.size({10'007, 1 << 24, 1 << 28}); }

using CompareValues = void (*)(Bench&, const std::string& name, size_t count);

/// The usual case, and the sweep over values of 32 and 64 bits.
inline void compare_values(Bench& bench, const std::string& name, CompareValues narrow, CompareValues wide) {
  if (bench.wants(name)) narrow(bench, name, usual_count(bench));
  bench.sweep(name, [&](Draw& draw) {
    const bool is_wide = draw.choice(2);
    const size_t n = draw.side_near(bench.elements<uint32_t>(draw) / (is_wide ? 2 : 1));
    const std::string shape = (is_wide ? shape_name<uint64_t> : shape_name<uint32_t>)(name, {n}, "");
    if (bench.wants(shape)) (is_wide ? wide : narrow)(bench, shape, n);
  });
}

}  // namespace bench
