#include "byte_counts.hpp"

namespace {

std::vector<uint32_t> count_bytes(const uint8_t* bytes, size_t n) {
  uint32_t counts[ByteCounts::bins] = {};
#pragma omp parallel for reduction(+ : counts)
  for (size_t i = 0; i < n; ++i) ++counts[bytes[i]];
  return {std::begin(counts), std::end(counts)};
}

bench::Contender count(const ByteCounts& problem, const clkit::Queue& /*queue*/) {
  const auto counts = std::make_shared<std::vector<uint32_t>>();
  return {[&in = problem.bytes, counts] { *counts = count_bytes(in.data(), in.size()); },
          {},
          [&problem, counts] { return problem.verify(*counts); }};
}

const bench::Peer<ByteCounts> peer("OpenMP", bench::Runs::on_cpu, count);

}  // namespace
