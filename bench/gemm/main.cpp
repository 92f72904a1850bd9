// Packing and splitting are part of the call, and so of its time.

#include "product.hpp"

#include <cstdio>

namespace {

using clkit::bfloat16;
using clkit::GemmOptions;
using clkit::half;
using clkit::Precision;

/// Returns the library's error over that of cuBLAS, or 0 if cuBLAS did not run.
template <class T>
double compare(bench::Bench& bench, const std::string& name, Sides sides, const GemmOptions& options = {}) {
  if (!bench.wants(name)) return 0;
  const Product<T> p(bench, sides, options);
  const clkit::Queue& queue = bench.queue();
  const bool has_peak = std::is_same_v<T, float> && options.precision == Precision::fp32;
  bench.compare(name, clkit::Work().flops(has_peak ? 2.0 * p.device_c.size() * p.k : 0), p,
                {[&] { clkit::gemm(queue, p.m, p.n, p.k, p.device_a, p.device_b, p.device_c, options); },
                 bench::wait_for(queue), [&] { return p.verify(bench::take_result(queue, p.device_c)); }});
  return p.cublas_place > 0 ? p.errors.front() / p.errors[p.cublas_place] : 0;
}

template <class T>
void compare_drawn(bench::Bench& bench, bench::Draw& draw, const char* family, GemmOptions options = {}) {
  const double products =
      draw.size(1 << 12, bench.size({1 << 18, 1 << 22, 1 << 28}) * (bench.quick() ? 1.0 : 1024.0));
  const double room = bench.size({1 << 18, 1 << 25, 1 << 28});
  const bool is_batch = draw.choice(3) == 0;
  clkit::Shape s;
  do {
    s = draw.sides(is_batch ? 4 : 3, products);
    if (!is_batch) s.insert(s.begin(), 1);
  } while (1.0 * s[0] * (1.0 * s[1] * s[2] + 1.0 * s[3] * (s[1] + s[2])) > room || s[1] * s[2] < 4);
  options.batch = s[0];
  options.transpose_a = draw.choice(2);
  options.transpose_b = draw.choice(2);
  const std::string remark = clkit::concat(options.precision == Precision::tf32 ? " tf32 " : " ",
                                           "nt"[options.transpose_a], "nt"[options.transpose_b]);
  compare<T>(bench, bench::shape_name<T>(family, s, remark), {s[1], s[2], s[3]}, options);
}

GemmOptions in(Precision precision) {
  GemmOptions options;
  options.precision = precision;
  return options;
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const bool is_large = bench.device().traits().large;
  bench.sweep("gemm", [&](bench::Draw& draw) {
    (bench.draws_double(draw) ? compare_drawn<double> : compare_drawn<float>)(bench, draw, "gemm", {});
  });
  bench.sweep("tensor-gemm", [&](bench::Draw& draw) {
    if (is_large && draw.choice(4) == 0)
      return compare_drawn<float>(bench, draw, "tensor-gemm", in(Precision::tf32));
    (draw.choice(2) ? compare_drawn<half> : compare_drawn<bfloat16>)(bench, draw, "tensor-gemm", {});
  });

  const auto sides = [shrink = bench.quick() ? 32 : 1](size_t m, size_t n, size_t k) {
    return Sides{m / shrink, n / shrink, k / shrink};
  };
  const auto cube = [&](size_t side) { return sides(side, side, side); };
  const size_t side = is_large ? 4096 : 2048;
  compare<float>(bench, clkit::concat("sgemm-", side), cube(side));
  compare<half>(bench, clkit::concat("hgemm-", side), cube(side));
  compare<bfloat16>(bench, clkit::concat("bf16gemm-", side), cube(side));
  if (bench.device().info().has_fp64) compare<double>(bench, clkit::concat("dgemm-", side), cube(side));
  if (!is_large) return bench.finish();

  compare<float>(bench, "sgemm-512", cube(512));
  compare<float>(bench, "sgemm-8192", cube(8192));
  for (const auto [m, n, k] :
       std::vector<Sides>{{1000, 1000, 1000}, {4097, 4097, 4097}, {8192, 128, 8192}, {256, 256, 65536}})
    compare<float>(bench, clkit::concat("sgemm-ragged/", m, "x", n, "x", k), sides(m, n, k));
  bench.summarise("sgemm-ragged", bench::Summary::geometric_mean);

  compare<half>(bench, "hgemm-8192", cube(8192));
  for (const auto [m, n, k] : std::vector<Sides>{{1000, 1000, 1000}, {4104, 4104, 4104}, {8192, 128, 8192}})
    compare<half>(bench, clkit::concat("hgemm-ragged/", m, "x", n, "x", k), sides(m, n, k));
  bench.summarise("hgemm-ragged", bench::Summary::geometric_mean);
  compare<float>(bench, "tf32gemm-4096", cube(4096), in(Precision::tf32));

  constexpr double most_error_ratio = 4;
  const double error_ratio = compare<float>(bench, "sgemm-split-4096", cube(4096), in(Precision::split));
  const bool accurate = bench.quick() || error_ratio <= most_error_ratio;
  if (error_ratio > 0) {
    std::printf("%40s %.2f times the error of cuBLAS in fp32%s\n", "", error_ratio,
                accurate ? "" : ": WRONG");
  }
  return std::max(bench.finish(), accurate ? 0 : 1);
} catch (...) {
  return clkit::report_failure();
}
