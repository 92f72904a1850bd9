#include "prefix_sums.hpp"

#include <numeric>

namespace {

bench::Contender scan(const PrefixSums& problem, const clkit::Queue& /*queue*/) {
  const auto sums = std::make_shared<bench::Words>(problem.n);
  return {
      [&in = problem.values, sums] { std::exclusive_scan(in.begin(), in.end(), sums->begin(), uint32_t{0}); },
      {},
      [&problem, sums] { return problem.verify(*sums); }};
}

const bench::Peer<PrefixSums> peer("std::exclusive_scan", bench::Runs::on_cpu, scan);

}  // namespace
