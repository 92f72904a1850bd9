#pragma once

#include <harness/values.hpp>

/// The exclusive scan of the values, into another array.
template <class T>
struct PrefixSums : bench::RandomValues<T> {
  PrefixSums(bench::Bench& bench, size_t count)
      : bench::RandomValues<T>(bench, count), device_sums(bench::output<T>(bench.queue(), count)) {}

  clkit::Verdict verify(const std::vector<T>& sums) const {
    clkit::Comparison comparison;
    T total = 0;
    for (size_t i = 0; i < this->n; total += this->values[i++]) comparison.add_exact(i, sums[i], total);
    return comparison;
  }

  /// A contender that writes device_sums.
  bench::Contender on_device(const clkit::Queue& queue, const std::function<void()>& run) const {
    return {run, bench::wait_for(queue),
            [this, queue] { return verify(bench::take_result(queue, device_sums)); }};
  }

  clkit::Buffer<T> device_sums;
};
