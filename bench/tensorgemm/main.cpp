// Products on tensor cores. Packing and splitting are part of the call, and so of its time.

#include "product.hpp"

#include <cstdio>

namespace {

using clkit::bfloat16;
using clkit::half;
using clkit::Precision;

// About twice what rounding the results, or for tf32 the inputs, explains.
template <class T>
double tolerance_for(Precision precision) {
  if (std::is_same_v<T, half> || precision == Precision::tf32) return 5e-4;
  return std::is_same_v<T, bfloat16> ? 4e-3 : std::is_same_v<T, float> ? 3e-6 : 1e-14;
}

/// Returns the library's error over that of cuBLAS, or 0 if cuBLAS did not run.
template <class T>
double compare(bench::Bench& bench, const std::string& name, clkit::Shape sides,
               Precision precision = Precision::fp32) {
  if (!bench.wants(name)) return 0;
  for (size_t& side : sides) side /= bench.quick() ? 32 : 1;
  const TensorProduct<T> product(bench.random(), sides, precision, tolerance_for<T>(precision));

  const clkit::Queue& queue = bench.queue();
  const clkit::Buffer<T> a = queue.upload(product.a), b = queue.upload(product.b);
  const clkit::Buffer<T> c = bench::output<T>(queue, product.m * product.n);
  clkit::GemmOptions options;
  options.precision = precision;
  bench.compare(name, {}, product,
                {[&] { clkit::gemm(queue, product.m, product.n, product.k, a, b, c, options); },
                 bench::wait_for(queue), [&] { return product.verify(bench::take_result(queue, c)); }});
  return product.met_cublas ? product.errors.front() / product.errors.back() : 0;
}

clkit::Shape cube(size_t side) { return {side, side, side}; }

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.device().traits().large ? 4096 : 2048;
  compare<half>(bench, clkit::concat("hgemm-", side), cube(side));
  compare<bfloat16>(bench, clkit::concat("bf16gemm-", side), cube(side));
  if (bench.device().info().has_fp64) compare<double>(bench, clkit::concat("dgemm-", side), cube(side));
  if (!bench.device().traits().large) return bench.finish();

  compare<half>(bench, "hgemm-8192", cube(8192));
  for (const clkit::Shape& sides : {cube(1000), cube(4104), clkit::Shape{8192, 128, 8192}}) {
    compare<half>(bench, "hgemm-ragged/" + clkit::describe(sides), sides);
  }
  bench.summarise("hgemm-ragged", bench::Summary::geometric_mean);
  compare<float>(bench, "tf32gemm-4096", cube(4096), Precision::tf32);

  constexpr double most_error_ratio = 4;
  const double error_ratio = compare<float>(bench, "sgemm-split-4096", cube(4096), Precision::split);
  const bool accurate = bench.quick() || error_ratio <= most_error_ratio;
  if (error_ratio > 0) {
    std::printf("%32s %.2f times the error of cuBLAS in fp32%s\n", "", error_ratio,
                accurate ? "" : ": WRONG");
  }
  return std::max(bench.finish(), accurate ? 0 : 1);
} catch (...) {
  return clkit::report_failure();
}
