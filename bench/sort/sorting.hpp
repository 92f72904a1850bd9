#pragma once

#include <harness/values.hpp>

#include <numeric>

using Positions = std::vector<uint32_t>;

/// The values as keys, sorted in place: alone, or, if they have 32 bits, stably with their positions as
/// payload.
template <class T>
struct Sorting : bench::RandomValues<T> {
  Sorting(bench::Bench& bench, size_t count, bool pairs)
      : bench::RandomValues<T>(bench, count),
        has_payload(pairs),
        positions(pairs ? count : 0),
        device_keys(bench.device(), count),
        device_payload(bench.device(), positions.size()) {
    std::iota(positions.begin(), positions.end(), 0);
    device_positions = bench.queue().upload(positions);
    checksum = checksum_of(this->values, positions);
  }

  /// Whether the result ascends, and has the input's checksum. Without a payload, that is empty.
  clkit::Verdict verify(const std::vector<T>& keys, const Positions& payload) const {
    for (size_t i = 1; i < keys.size(); ++i) {
      if (pair_at(keys, payload, i - 1) > pair_at(keys, payload, i))
        return {false, clkit::concat("out of order at ", i)};
    }
    const bool complete = checksum_of(keys, payload) == checksum;
    return {complete, complete ? "in order, with the input's checksum" : "the checksum is not the input's"};
  }

  /// A contender that sorts device_keys and device_payload.
  bench::Contender on_device(const clkit::Queue& queue, const std::function<void()>& run) const {
    const auto check = [this, queue] {
      return verify(queue.download(device_keys), queue.download(device_payload));
    };
    const auto restore = [this, queue] {
      queue.copy(this->device_values, device_keys);
      queue.copy(device_positions, device_payload);
    };
    return {run, bench::wait_for(queue), check, restore};
  }

  static uint64_t pair_at(const std::vector<T>& keys, const Positions& payload, size_t i) {
    return payload.empty() ? keys[i] : uint64_t{keys[i]} << 32 | payload[i];
  }

  /// The same for any order of the same pairs.
  static uint64_t checksum_of(const std::vector<T>& keys, const Positions& payload) {
    uint64_t sum = 0;
    for (size_t i = 0; i < keys.size(); ++i) sum += clkit::Random(pair_at(keys, payload, i)).next();
    return sum;
  }

  bool has_payload;
  Positions positions;
  clkit::Buffer<T> device_keys;
  clkit::Buffer<uint32_t> device_positions, device_payload;
  uint64_t checksum;
};

/// A contender that sorts a std::vector on the host, with `sort(elements)`.
template <class T, class Sort>
bench::Contender host_key_sort(const Sorting<T>& sorting, Sort sort) {
  const auto keys = std::make_shared<std::vector<T>>();
  return {[=] { sort(*keys); },
          {},
          [&sorting, keys] { return sorting.verify(*keys, {}); },
          [&sorting, keys] { *keys = sorting.values; }};
}

/// The same for pairs, each with its key in the upper half of a uint64_t.
template <class T, class Sort>
bench::Contender host_pair_sort(const Sorting<T>& sorting, Sort sort) {
  const auto pairs = std::make_shared<std::vector<uint64_t>>(sorting.n);
  const auto check = [&sorting, pairs] {
    std::vector<T> keys(sorting.n);
    for (size_t i = 0; i < sorting.n; ++i) keys[i] = (*pairs)[i] >> 32;
    return sorting.verify(keys, Positions(pairs->begin(), pairs->end()));
  };
  const auto restore = [&sorting, pairs] {
    for (size_t i = 0; i < sorting.n; ++i)
      (*pairs)[i] = sorting.pair_at(sorting.values, sorting.positions, i);
  };
  return {[=] { sort(*pairs); }, {}, check, restore};
}
