#include "sum.hpp"

#include <harness/boost.hpp>

#include <boost/compute/algorithm/reduce.hpp>

namespace {

bench::Contender reduce(const Sum<uint32_t>& sum, const clkit::Queue& queue) {
  const clkit::Buffer<uint32_t> result = bench::output<uint32_t>(queue, 1);
  const auto run = [&in = sum.device_values, result, on = bench::boost_queue(queue)]() mutable {
    boost::compute::reduce(bench::boost_begin(in), bench::boost_end(in), bench::boost_begin(result), on);
  };
  return {run, bench::wait_for(queue), [&sum, queue, result] { return sum.verify(queue.download(result)); }};
}

const bench::Peers peer("Boost.Compute", bench::Runs::on_any, reduce);

}  // namespace
