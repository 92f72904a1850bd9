#include "sorting.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace {

// vqsort is not stable, but with positions as the payload, sorting whole pairs comes to the same.
bench::Contender sort(const Sorting& sorting, const clkit::Queue& /*queue*/) {
  const auto vqsort = [sorter = std::make_shared<hwy::Sorter>()](auto& elements) {
    (*sorter)(elements.data(), elements.size(), hwy::SortAscending());
  };
  return sorting.has_payload ? host_pair_sort(sorting, vqsort) : host_key_sort(sorting, vqsort);
}

const bench::Peer<Sorting> peer("Highway vqsort", bench::Runs::on_cpu, sort);

}  // namespace
