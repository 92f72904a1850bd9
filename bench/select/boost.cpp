#include "selection.hpp"

#include <harness/boost.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/function.hpp>

namespace {

bench::Contender keep_odd(const Selection<uint32_t>& selection, const clkit::Queue& queue) {
  const auto is_odd = boost::compute::make_function_from_source<bool(uint32_t)>(
      "is_odd", "bool is_odd(uint x) { return x % 2; }");
  const auto count = std::make_shared<size_t>();
  const auto run = [&selection, is_odd, count, on = bench::boost_queue(queue)]() mutable {
    *count = boost::compute::copy_if(bench::boost_begin(selection.device_values),
                                     bench::boost_end(selection.device_values),
                                     bench::boost_begin(selection.device_kept), is_odd, on)
                 .get_index();
  };
  return {run, bench::wait_for(queue), [&selection, queue, count] {
            return selection.verify(bench::take_result(queue, selection.device_kept), *count);
          }};
}

const bench::Peers peer("Boost.Compute", bench::Runs::on_any, keep_odd);

}  // namespace
