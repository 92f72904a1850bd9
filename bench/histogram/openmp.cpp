#include "counting.hpp"

namespace {

template <class T>
std::vector<uint32_t> count_values(const T* values, size_t n, int bins) {
  std::vector<uint32_t> result(bins);
  uint32_t* counts = result.data();
#pragma omp parallel for reduction(+ : counts[:bins])
  for (size_t i = 0; i < n; ++i) {
    if (sizeof(T) == 1 || (values[i] >= 0 && values[i] < bins)) ++counts[static_cast<int>(values[i])];
  }
  return result;
}

template <class T>
bench::Contender count(const Counting<T>& p, const clkit::Queue& /*queue*/) {
  const auto counts = std::make_shared<std::vector<uint32_t>>();
  return {[&p, counts] { *counts = count_values(p.values.data(), p.values.size(), p.bins); },
          {},
          [&p, counts] { return p.verify(*counts); }};
}

const bench::Peers peers("OpenMP", bench::Runs::on_cpu, count<uint8_t>, count<float>);

}  // namespace
