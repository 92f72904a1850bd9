#pragma once

#include <harness/values.hpp>

/// The values as keys, sorted in place: alone, or stably with their positions as payload.
struct Sorting : bench::RandomValues {
  Sorting(bench::Bench& bench, bool pairs);

  /// Whether the result ascends, and has the input's checksum. Without a payload, that is empty.
  clkit::Verdict verify(const bench::Words& keys, const bench::Words& payload) const;

  /// A contender that sorts device_keys and device_payload.
  bench::Contender on_device(const clkit::Queue& queue, const std::function<void()>& run) const;

  bool has_payload;
  bench::Words positions;
  clkit::Buffer<uint32_t> device_positions, device_keys, device_payload;
  uint64_t checksum;
};

/// A contender that sorts a std::vector on the host, with `sort(elements)`.
template <class Sort>
bench::Contender host_key_sort(const Sorting& sorting, Sort sort) {
  const auto keys = std::make_shared<bench::Words>();
  return {[=] { sort(*keys); },
          {},
          [&sorting, keys] { return sorting.verify(*keys, {}); },
          [&sorting, keys] { *keys = sorting.values; }};
}

/// The same for pairs, each with its key in the upper half of a uint64_t.
template <class Sort>
bench::Contender host_pair_sort(const Sorting& sorting, Sort sort) {
  const auto pairs = std::make_shared<std::vector<uint64_t>>(sorting.n);
  const auto check = [&sorting, pairs] {
    bench::Words keys(sorting.n), payload(pairs->begin(), pairs->end());
    for (size_t i = 0; i < sorting.n; ++i) keys[i] = (*pairs)[i] >> 32;
    return sorting.verify(keys, payload);
  };
  const auto restore = [&sorting, pairs] {
    for (size_t i = 0; i < sorting.n; ++i) (*pairs)[i] = uint64_t{sorting.values[i]} << 32 | i;
  };
  return {[=] { sort(*pairs); }, {}, check, restore};
}
