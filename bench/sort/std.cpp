#include "sorting.hpp"

#include <algorithm>

namespace {

bench::Contender sort_keys(const Sorting& sorting, const clkit::Queue& /*queue*/) {
  if (sorting.has_payload) return {};
  return host_key_sort(sorting, [](bench::Words& keys) { std::sort(keys.begin(), keys.end()); });
}

bench::Contender sort_pairs(const Sorting& sorting, const clkit::Queue& /*queue*/) {
  if (!sorting.has_payload) return {};
  return host_pair_sort(sorting, [](std::vector<uint64_t>& pairs) {
    std::stable_sort(pairs.begin(), pairs.end(), [](uint64_t a, uint64_t b) { return a >> 32 < b >> 32; });
  });
}

const bench::Peer<Sorting> keys_peer("std::sort", bench::Runs::on_cpu, sort_keys);
const bench::Peer<Sorting> pairs_peer("std::stable_sort", bench::Runs::on_cpu, sort_pairs);

}  // namespace
