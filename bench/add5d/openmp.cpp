#include "sum.hpp"

#include <cmath>

namespace {

void add(const Sum& sum, const float* __restrict a, const float* __restrict b, float* __restrict c) {
  const clkit::Shape& shape = sum.b_layout.shape;
  if (sum.b_layout.strides == clkit::dense_strides(shape)) {
    const size_t count = sum.a.size();
#pragma omp parallel for simd
    for (size_t i = 0; i < count; ++i) c[i] = a[i] + b[i];
    return;
  }
#pragma omp parallel for
  for (size_t i = 0; i < shape[0] * shape[1]; ++i) {
    sum.for_each_in(i / shape[1], i % shape[1], [=](size_t at, size_t in_b) { c[at] = a[at] + b[in_b]; });
  }
}

bench::Contender loop(const Sum& sum, const clkit::Queue& /*queue*/) {
  const auto c = std::make_shared<std::vector<float>>(sum.a.size(), NAN);
  return {[&sum, c] { add(sum, sum.a.data(), sum.b.data(), c->data()); },
          {},
          [&sum, c] { return sum.verify(*c); }};
}

const bench::Peer<Sum> peer("OpenMP loop", bench::Runs::on_cpu, loop);

}  // namespace
