#pragma once

#include <harness/values.hpp>

/// The exclusive scan of the values, into another array.
struct PrefixSums : bench::RandomValues {
  explicit PrefixSums(bench::Bench& bench)
      : RandomValues(bench), device_sums(bench::output<uint32_t>(bench.queue(), n)) {}

  clkit::Verdict verify(const bench::Words& sums) const {
    clkit::Comparison comparison;
    uint32_t total = 0;
    for (size_t i = 0; i < n; total += values[i++]) comparison.add_exact(i, sums[i], total);
    return comparison;
  }

  /// A contender that writes device_sums.
  bench::Contender on_device(const clkit::Queue& queue, const std::function<void()>& run) const {
    return {run, bench::wait_for(queue),
            [this, queue] { return verify(bench::take_result(queue, device_sums)); }};
  }

  clkit::Buffer<uint32_t> device_sums;
};
