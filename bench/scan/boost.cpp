#include "prefix_sums.hpp"

#include <harness/boost.hpp>

#include <boost/compute/algorithm/exclusive_scan.hpp>

namespace {

bench::Contender scan(const PrefixSums<uint32_t>& problem, const clkit::Queue& queue) {
  return problem.on_device(queue, [&problem, on = bench::boost_queue(queue)]() mutable {
    boost::compute::exclusive_scan(bench::boost_begin(problem.device_values),
                                   bench::boost_end(problem.device_values),
                                   bench::boost_begin(problem.device_sums), on);
  });
}

const bench::Peers peer("Boost.Compute", bench::Runs::on_any, scan);

}  // namespace
