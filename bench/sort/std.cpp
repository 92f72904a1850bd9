#include "sorting.hpp"

#include <algorithm>

namespace {

template <class T>
bench::Contender sort_keys(const Sorting<T>& sorting, const clkit::Queue& /*queue*/) {
  if (sorting.has_payload) return {};
  return host_key_sort(sorting, [](std::vector<T>& keys) { std::sort(keys.begin(), keys.end()); });
}

template <class T>
bench::Contender sort_pairs(const Sorting<T>& sorting, const clkit::Queue& /*queue*/) {
  if (!sorting.has_payload) return {};
  return host_pair_sort(sorting, [](std::vector<uint64_t>& pairs) {
    std::stable_sort(pairs.begin(), pairs.end(), [](uint64_t a, uint64_t b) { return a >> 32 < b >> 32; });
  });
}

const bench::Peers keys_peers("std::sort", bench::Runs::on_cpu, sort_keys<uint32_t>, sort_keys<uint64_t>);
const bench::Peers pairs_peers("std::stable_sort", bench::Runs::on_cpu, sort_pairs<uint32_t>,
                               sort_pairs<uint64_t>);

}  // namespace
