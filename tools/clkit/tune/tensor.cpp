#include "trial.hpp"

namespace {

// Element (i, j) of both matrices depends on i % 5 and j % 7 alone, so the product has only 35
// different results. All are small whole numbers, and exact.
float element(size_t row, size_t column) {
  return static_cast<float>((row % 5 + 1) * (column % 7 + 2) % 9) - 4;
}

template <class In, class Out>
Workload product(const clkit::Queue& queue) {
  if (queue.device().traits().nvidia_sm < 80) return {[] {}, {}};

  static constexpr size_t side = 4096;
  std::vector<In> values(side * side);
  for (size_t i = 0; i < values.size(); ++i) values[i] = In(element(i / side, i % side));
  const clkit::Buffer<In> a = queue.upload(values);
  const clkit::Buffer<Out> c(queue.device(), a.size());
  const auto run = [=](size_t n) {
    clkit::GemmOptions options;
    options.lda = options.ldb = side;
    clkit::gemm(queue, n, n, n, a, a, c, options);
  };

  const auto check = [=] {
    constexpr size_t n = side - 4;
    double sums[5][7] = {};
    for (size_t i = 0; i < 35 * n; ++i) sums[i % 5][i % 7] += element(i % 5, i / 35) * element(i / 35, i % 7);
    poison(queue, c);
    run(n);
    const std::vector<Out> got = queue.download(c);
    clkit::Comparison comparison;
    for (size_t i = 0; i < n * n; ++i) comparison.add(i, got[i], sums[i / n % 5][i % n % 7]);
    return comparison;
  };
  return {[=] { run(side); }, check, clkit::Work().flops(2.0 * side * side * side)};
}

const char* const bands = "BAND=4 | BAND=8 | BAND=16 | BAND=32";
const Knobs large_tiles{
    "gemm_mma.cl",
    {"STAGE_BYTES=64 STAGES=2 | STAGE_BYTES=64 STAGES=4 | STAGE_BYTES=128 STAGES=2 | STAGE_BYTES=128 "
     "STAGES=4",
     "GROUP=128 WARP_M=64 WARP_N=64 | GROUP=256 WARP_M=64 WARP_N=32 | GROUP=256 WARP_M=32 WARP_N=64", bands}};
const Knobs small_tiles{
    "gemm_mma.cl", {"STAGE_BYTES=64 STAGES=3 | STAGE_BYTES=128 STAGES=2 | STAGE_BYTES=128 STAGES=3", bands}};

const Trial wgmma("tensor", "wgmma-128x256", {{"gemm_wgmma.cl", {bands}}}, product<clkit::half, float>);
const Trial mma("tensor", "mma-128x128", {large_tiles}, product<clkit::half, float>);
const Trial hopper_doubles("tensor", "hopper-double-128x128", {large_tiles}, product<double, double>);
const Trial doubles("tensor", "mma-double-64x64", {small_tiles}, product<double, double>);

}  // namespace
