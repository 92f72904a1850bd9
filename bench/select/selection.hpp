#pragma once

#include <harness/values.hpp>

/// The odd values, which are about half, copied to the front of another array.
struct Selection : bench::RandomValues {
  explicit Selection(bench::Bench& bench)
      : RandomValues(bench), device_kept(bench::output<uint32_t>(bench.queue(), n)) {}

  clkit::Verdict verify(const bench::Words& kept, uint64_t count) const {
    size_t place = 0, wrong = 0;
    for (uint32_t value : values) {
      wrong += value % 2 & (kept[place] != value);
      place += value % 2;
    }
    return {wrong == 0 && count == place,
            clkit::concat(count, " kept of ", place, " odd values, ", wrong, " wrong")};
  }

  clkit::Buffer<uint32_t> device_kept;
};
