#include "prefix_sums.hpp"

#include <numeric>

namespace {

template <class T>
bench::Contender scan(const PrefixSums<T>& problem, const clkit::Queue& /*queue*/) {
  const auto sums = std::make_shared<std::vector<T>>(problem.n);
  return {[&in = problem.values, sums] { std::exclusive_scan(in.begin(), in.end(), sums->begin(), T{0}); },
          {},
          [&problem, sums] { return problem.verify(*sums); }};
}

const bench::Peers peers("std::exclusive_scan", bench::Runs::on_cpu, scan<uint32_t>, scan<uint64_t>);

}  // namespace
