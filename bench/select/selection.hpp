#pragma once

#include <harness/values.hpp>

/// The odd values, which are about half, copied to the front of another array.
template <class T>
struct Selection : bench::RandomValues<T> {
  Selection(bench::Bench& bench, size_t count)
      : bench::RandomValues<T>(bench, count), device_kept(bench::output<T>(bench.queue(), count)) {}

  clkit::Verdict verify(const std::vector<T>& kept, uint64_t count) const {
    size_t place = 0, wrong = 0;
    for (const T value : this->values) {
      wrong += value % 2 & (kept[place] != value);
      place += value % 2;
    }
    return {wrong == 0 && count == place,
            clkit::concat(count, " kept of ", place, " odd values, ", wrong, " wrong")};
  }

  clkit::Buffer<T> device_kept;
};
