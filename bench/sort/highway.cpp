#include "sorting.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace {

// vqsort is not stable, but with positions as the payload, sorting whole pairs comes to the same.
template <class T>
bench::Contender sort(const Sorting<T>& sorting, const clkit::Queue& /*queue*/) {
  const auto vqsort = [sorter = std::make_shared<hwy::Sorter>()](auto& elements) {
    (*sorter)(elements.data(), elements.size(), hwy::SortAscending());
  };
  return sorting.has_payload ? host_pair_sort(sorting, vqsort) : host_key_sort(sorting, vqsort);
}

const bench::Peers peers("Highway vqsort", bench::Runs::on_cpu, sort<uint32_t>, sort<uint64_t>);

}  // namespace
