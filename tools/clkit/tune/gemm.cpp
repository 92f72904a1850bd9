#include "trial.hpp"

#include <algorithm>
#include <cmath>

namespace {

// Small whole numbers, so that every sum is exact.
template <class T>
std::vector<T> whole_numbers(size_t count) {
  const std::vector<int8_t> values = clkit::Random(count).uniform<int8_t>(count, -4, 4);
  return {values.begin(), values.end()};
}

// Freivalds's test, which sees every element of c: c * x must equal a * (b * x).
template <class T>
clkit::Verdict is_product(size_t n, const std::vector<T>& a, const std::vector<T>& b,
                          const std::vector<T>& c) {
  const auto times = [n](const std::vector<T>& matrix, const std::vector<double>& x) {
    std::vector<double> y(n);
    for (size_t row = 0; row < n; ++row) {
      for (size_t i = 0; i < n; ++i) y[row] += matrix[row * n + i] * x[i];
    }
    return y;
  };
  const std::vector<int16_t> weights = clkit::Random(1).uniform<int16_t>(n, 1, 999);
  const std::vector<double> x(weights.begin(), weights.end());
  return clkit::compare(times(c, x), times(a, times(b, x)));
}

template <class T>
Workload product(const clkit::Queue& queue, size_t side) {
  const std::vector<T> host_a = whole_numbers<T>(side * side), host_b = whole_numbers<T>(side * side + 1);
  const clkit::Buffer<T> a = queue.upload(host_a), b = queue.upload(host_b), c(queue.device(), side * side);
  const auto check = [=] {
    clkit::Verdict verdict{true, ""};
    for (size_t n : {side, side - 3}) {
      poison(queue, c);
      clkit::gemm(queue, n, n, n, a, b, c);
      if (verdict.passed) verdict = is_product(n, host_a, host_b, queue.download(c));
    }
    return verdict;
  };
  return {[=] { clkit::gemm(queue, side, side, side, a, b, c); }, check,
          clkit::Work().flops(2.0 * side * side * side)};
}

const Knobs cpu{
    "gemm_cpu.cl",
    {"ROWS=4 VECTORS=3 | ROWS=6 VECTORS=2 | ROWS=8 VECTORS=3 | ROWS=12 VECTORS=2 | ROWS=6 VECTORS=4",
     "BLOCK_K=192 | BLOCK_K=256 | BLOCK_K=384 | BLOCK_K=512",
     "BLOCK_BYTES=131072 | BLOCK_BYTES=262144 | BLOCK_BYTES=524288 | BLOCK_BYTES=1048576"}};
const Knobs mali{"gemm_mali.cl",
                 {"ITEM_M=1 | ITEM_M=2 | ITEM_M=4 | ITEM_M=8", "LANES_N=4 | LANES_N=8 | LANES_N=16",
                  "GROUP=32 | GROUP=64 | GROUP=128"}};
const Knobs portable{
    "gemm_portable.cl",
    {"ITEM_M=2 ITEM_N=2 | ITEM_M=4 ITEM_N=4 | ITEM_M=8 ITEM_N=4 | ITEM_M=8 ITEM_N=8",
     "GROUP=64 LANES_N=8 | GROUP=128 LANES_N=16 | GROUP=256 LANES_N=16", "TILE_K=8 | TILE_K=16 | TILE_K=32"}};
const char* const pipelines =
    "TILE_K=8 STAGES=2 SPREAD=1 | TILE_K=8 STAGES=4 SPREAD=4 | TILE_K=8 STAGES=4 SPREAD=7 |"
    "TILE_K=16 STAGES=2 SPREAD=1 | TILE_K=16 STAGES=3 SPREAD=8";
const Knobs large_tiles{
    "gemm_pipeline.cl",
    {pipelines,
     "GROUP=128 TILE_N=128 ITEM_M=16 RESIDENT=2 | GROUP=256 TILE_N=128 ITEM_M=8 RESIDENT=2 |"
     "GROUP=256 TILE_N=256 ITEM_M=16 RESIDENT=1"}};
const Knobs small_tiles{
    "gemm_pipeline.cl",
    {pipelines, "GROUP=128 ITEM_N=4 | GROUP=64 ITEM_N=8", "RESIDENT=1 | RESIDENT=2 | RESIDENT=4"}};

/// The side of a square that gives each multiprocessor about this many tiles of 128 x 128.
size_t side_for_tiles_each(const clkit::Queue& queue, double tiles) {
  return 128 * std::max(1.0, std::floor(std::sqrt(tiles * queue.device().info().compute_units)));
}

const Trial sgemm("gemm", "sgemm", {large_tiles, cpu, mali, portable},
                  [](auto& queue) { return product<float>(queue, suited(queue, 1024, 4096)); });
const Trial sgemm_few("gemm", "sgemm-few", {large_tiles},
                      [](auto& queue) { return product<float>(queue, side_for_tiles_each(queue, 1.5)); });
const Trial sgemm_small("gemm", "sgemm-small", {small_tiles}, [](auto& queue) {
  return product<float>(queue, 64 * std::round(std::cbrt(6.25 * queue.device().info().compute_units)));
});
const Trial dgemm("gemm", "dgemm", {small_tiles, cpu, mali, portable}, [](auto& queue) {
  if (!queue.device().info().has_fp64) return Workload{[] {}, {}};
  return product<double>(queue, suited(queue, 768, 2048));
});

}  // namespace
