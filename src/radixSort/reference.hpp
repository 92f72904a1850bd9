#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

template <class Key>
using BitsOf = std::conditional_t<sizeof(Key) == 4, uint32_t, uint64_t>;

/// A stable sort by comparisons, on the host. Keys are kept as bits, so that NaN and -0.0 are checked too.
template <class Key>
struct Reference {
  Reference(const std::vector<Key>& keys, bool descending) : sorted(keys.size()), indices(keys.size()) {
    std::vector<std::pair<Key, uint32_t>> pairs(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) pairs[i] = {keys[i], i};
    const auto less = [](Key a, Key b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
    std::stable_sort(pairs.begin(), pairs.end(), [&](const auto& a, const auto& b) {
      return descending ? less(b.first, a.first) : less(a.first, b.first);
    });
    for (size_t i = 0; i < keys.size(); ++i) {
      indices[i] = pairs[i].second;
      std::memcpy(&sorted[i], &keys[indices[i]], sizeof(Key));
    }
  }

  std::vector<BitsOf<Key>> sorted;
  std::vector<uint32_t> indices;  // where each sorted key came from
};
