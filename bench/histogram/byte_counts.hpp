#pragma once

#include <harness/opencl.hpp>

/// How often each byte occurs.
struct ByteCounts {
  static constexpr int bins = 256;

  ByteCounts(const clkit::Queue& queue, std::vector<uint8_t> input)
      : bytes(std::move(input)), device_bytes(queue.upload(bytes)), expected(bins) {
    for (uint8_t byte : bytes) ++expected[byte];
  }

  clkit::Verdict verify(const std::vector<uint32_t>& counts) const {
    return clkit::compare(counts, expected);
  }

  std::vector<uint8_t> bytes;
  clkit::Buffer<uint8_t> device_bytes;
  std::vector<uint32_t> expected;
};
