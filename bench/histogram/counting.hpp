#pragma once

#include <harness/opencl.hpp>

/// How many values lie from each whole number to the next.
template <class T>
struct Counting {
  Counting(const clkit::Queue& queue, std::vector<T> input, int bin_count)
      : bins(bin_count), values(std::move(input)), device_values(queue.upload(values)), expected(bins) {
    for (const T value : values) ++expected[static_cast<size_t>(value)];
  }

  clkit::Verdict verify(const std::vector<uint32_t>& counts) const {
    return clkit::compare(counts, expected);
  }

  int bins;
  std::vector<T> values;
  clkit::Buffer<T> device_values;
  std::vector<uint32_t> expected;
};
