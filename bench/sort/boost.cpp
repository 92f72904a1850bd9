#include "sorting.hpp"

#include <harness/boost.hpp>

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>

namespace {

bench::Contender sort(const Sorting<uint32_t>& sorting, const clkit::Queue& queue) {
  return sorting.on_device(queue, [&sorting, on = bench::boost_queue(queue)]() mutable {
    const auto first = bench::boost_begin(sorting.device_keys), last = bench::boost_end(sorting.device_keys);
    if (sorting.has_payload) {
      boost::compute::stable_sort_by_key(first, last, bench::boost_begin(sorting.device_payload), on);
    } else {
      boost::compute::sort(first, last, on);
    }
  });
}

const bench::Peers peer("Boost.Compute", bench::Runs::on_any, sort);

}  // namespace
