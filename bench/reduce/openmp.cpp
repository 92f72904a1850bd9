#include "sum.hpp"

namespace {

template <class T>
T add_up(const T* values, size_t n) {
  T total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (size_t i = 0; i < n; ++i) total += values[i];
  return total;
}

template <class T>
bench::Contender reduce(const Sum<T>& sum, const clkit::Queue& /*queue*/) {
  const auto result = std::make_shared<T>();
  return {[&sum, result] { *result = add_up(sum.values.data(), sum.n); },
          {},
          [&sum, result] { return sum.verify({*result}); }};
}

const bench::Peers peers("OpenMP", bench::Runs::on_cpu, reduce<uint32_t>, reduce<uint64_t>);

}  // namespace
