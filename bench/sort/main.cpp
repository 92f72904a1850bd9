#include "sorting.hpp"

#include <clkit/algo/sort/sort.hpp>

#include <numeric>

namespace {

bench::Words count_up(size_t n) {
  bench::Words numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

uint64_t pair_at(const bench::Words& keys, const bench::Words& payload, size_t i) {
  return uint64_t{keys[i]} << 32 | (payload.empty() ? 0 : payload[i]);
}

/// The same for any order of the same pairs.
uint64_t checksum_of(const bench::Words& keys, const bench::Words& payload) {
  uint64_t sum = 0;
  for (size_t i = 0; i < keys.size(); ++i) sum += clkit::Random(pair_at(keys, payload, i)).next();
  return sum;
}

void compare(bench::Bench& bench, const std::string& name, bool pairs) {
  if (!bench.wants(name)) return;
  const Sorting sorting(bench, pairs);
  const clkit::Queue& queue = bench.queue();
  const auto run = [&] {
    pairs ? clkit::sort_by_key(queue, sorting.device_keys, sorting.device_payload)
          : clkit::sort(queue, sorting.device_keys);
  };
  bench.compare(name, {}, sorting, sorting.on_device(queue, run));
}

}  // namespace

Sorting::Sorting(bench::Bench& bench, bool pairs)
    : RandomValues(bench, pairs ? 2 : 1),
      has_payload(pairs),
      positions(count_up(pairs ? n : 0)),
      device_positions(bench.queue().upload(positions)),
      device_keys(bench.device(), n),
      device_payload(bench.device(), positions.size()),
      checksum(checksum_of(values, positions)) {}

clkit::Verdict Sorting::verify(const bench::Words& keys, const bench::Words& payload) const {
  for (size_t i = 1; i < n; ++i) {
    if (pair_at(keys, payload, i - 1) > pair_at(keys, payload, i))
      return {false, clkit::concat("out of order at ", i)};
  }
  const bool complete = checksum_of(keys, payload) == checksum;
  return {complete, complete ? "in order, with the input's checksum" : "the checksum is not the input's"};
}

bench::Contender Sorting::on_device(const clkit::Queue& queue, const std::function<void()>& run) const {
  const auto check = [this, queue] {
    return verify(queue.download(device_keys), queue.download(device_payload));
  };
  const auto restore = [this, queue] {
    queue.copy(device_values, device_keys);
    queue.copy(device_positions, device_payload);
  };
  return {run, bench::wait_for(queue), check, restore};
}

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare(bench, "sort", false);
  compare(bench, "sort-pairs", true);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
