#include "product.hpp"

#include <clkit/algo/gemv/gemv.hpp>

#include <cfloat>
#include <cmath>

Product::Product(bench::Bench& bench, size_t length)
    : side(length),
      a(bench.random().uniform<float>(side * side)),
      x(bench.random().uniform<float>(side)),
      device_a(bench.queue().upload(a)),
      device_x(bench.queue().upload(x)),
      device_out(bench::output<float>(bench.queue(), side)) {}

clkit::Verdict Product::verify(const bench::ReadPart& read) const {
  const std::vector<float> y = bench::read_part<float>(read, 0, side);
  clkit::Comparison comparison;
  for (const size_t i : bench::some_places(side, 60)) {
    double sum = 0, magnitude = 0;
    for (size_t j = 0; j < side; ++j) {
      const double term = 1.0 * a[transposed ? j * side + i : i * side + j] * x[j];
      sum += term;
      magnitude += std::fabs(term);
    }
    comparison.add(i, y[i], sum, 4 * FLT_EPSILON * magnitude);
  }
  return comparison;
}

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (!bench.wants("gemv-columns")) return bench.finish();  // its name holds the other's
  Product product(bench, bench.size({132, 4096, 16384}));
  const auto run = [&] {
    clkit::gemv(bench.queue(), product.side, product.side, product.device_a, product.device_x,
                product.device_out, {1, 0, product.transposed});
  };
  for (const bool transposed : {false, true}) {
    const std::string name = transposed ? "gemv-columns" : "gemv";
    if (!bench.wants(name)) continue;
    product.transposed = transposed;
    bench.compare(name, clkit::Work().bytes(product.device_a.bytes()), product,
                  bench::on_queue(bench.queue(), product, run));
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
