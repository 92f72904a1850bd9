#include "product.hpp"

#include <clkit/algo/gemm/gemm.hpp>

#include <cfloat>
#include <cmath>

Product::Product(bench::Bench& bench, size_t rows, size_t columns, size_t depth)
    : m(rows),
      n(columns),
      k(depth),
      a(bench.random().uniform<float>(m * k)),
      b(bench.random().uniform<float>(k * n)),
      device_a(bench.queue().upload(a)),
      device_b(bench.queue().upload(b)),
      device_c(bench::output<float>(bench.queue(), m * n)) {}

clkit::Verdict Product::verify(const std::vector<float>& result) const {
  clkit::Comparison comparison;
  clkit::Random random(2);
  const size_t corners[] = {0, n - 1, (m - 1) * n, m * n - 1};
  for (size_t i = 0; i < 4 + 2000000 / k; ++i) {
    const size_t at = i < 4 ? corners[i] : random.below(m * n);
    double sum = 0, magnitude = 0;
    for (size_t depth = 0; depth < k; ++depth) {
      const double term = 1.0 * a[at / n * k + depth] * b[depth * n + at % n];
      sum += term;
      magnitude += std::fabs(term);
    }
    // Roundings of either sign mostly cancel. Inputs cut to tf32 would be far outside this.
    comparison.add(at, result[at], sum, 4 * FLT_EPSILON * magnitude);
  }
  return comparison;
}

namespace {

void compare(bench::Bench& bench, const std::string& name, size_t m, size_t n, size_t k) {
  if (!bench.wants(name)) return;
  const size_t shrink = bench.quick() ? 32 : 1;
  const Product product(bench, m / shrink, n / shrink, k / shrink);
  const clkit::Queue& queue = bench.queue();
  const auto run = [&] {
    clkit::gemm(queue, product.m, product.n, product.k, product.device_a, product.device_b, product.device_c);
  };
  const auto check = [&] { return product.verify(bench::take_result(queue, product.device_c)); };
  bench.compare(name, clkit::Work().flops(2.0 * product.m * product.n * product.k), product,
                {run, bench::wait_for(queue), check});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (!bench.device().traits().large) {
    compare(bench, "sgemm-2048", 2048, 2048, 2048);
    return bench.finish();
  }
  compare(bench, "sgemm-4096", 4096, 4096, 4096);
  compare(bench, "sgemm-8192", 8192, 8192, 8192);
  const size_t ragged[][3] = {{1000, 1000, 1000}, {4097, 4097, 4097}, {8192, 128, 8192}, {256, 256, 65536}};
  for (const auto& [m, n, k] : ragged)
    compare(bench, clkit::concat("sgemm-ragged/", m, "x", n, "x", k), m, n, k);
  bench.summarise("sgemm-ragged", bench::Summary::geometric_mean);
  compare(bench, "sgemm-512", 512, 512, 512);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
