#include "sum.hpp"

namespace {

uint32_t add_up(const uint32_t* values, size_t n) {
  uint32_t total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (size_t i = 0; i < n; ++i) total += values[i];
  return total;
}

bench::Contender reduce(const Sum& sum, const clkit::Queue& /*queue*/) {
  const auto result = std::make_shared<uint32_t>();
  return {[&sum, result] { *result = add_up(sum.values.data(), sum.n); },
          {},
          [&sum, result] { return sum.verify({*result}); }};
}

const bench::Peer<Sum> peer("OpenMP", bench::Runs::on_cpu, reduce);

}  // namespace
