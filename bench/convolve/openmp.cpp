#include "filtering.hpp"

#include <algorithm>

namespace {

// Both passes for one row at a time, so that the picture crosses the memory bus once. The number of
// taps is a constant, and their loops unroll.
template <size_t choice = 0>
void convolve(const Filtering& problem, float* out) {
  constexpr int radius = Filtering::radii[choice], tap_count = 2 * radius + 1;
  if constexpr (choice + 1 < std::size(Filtering::radii)) {
    if (problem.radius != radius) return convolve<choice + 1>(problem, out);
  }
  const int side = problem.columns;
#pragma omp parallel
  {
    float taps[tap_count];
    std::copy_n(problem.taps.begin(), tap_count, taps);
    std::vector<float> padded(side + 2 * radius);
    float* line = padded.data() + radius;
#pragma omp for
    for (int y = 0; y < problem.rows; ++y) {
      const float* rows[tap_count];
      for (int k = 0; k < tap_count; ++k)
        rows[k] = &problem.in[std::clamp(y + radius - k, 0, problem.rows - 1) * side];
#pragma omp simd
      for (int x = 0; x < side; ++x) {
        float sum = 0;
#pragma GCC unroll 81
        for (int k = 0; k < tap_count; ++k) sum += taps[k] * rows[k][x];
        line[x] = sum;
      }
      std::fill_n(line - radius, radius, line[0]);
      std::fill_n(line + side, radius, line[side - 1]);
#pragma omp simd
      for (int x = 0; x < side; ++x) {
        float sum = 0;
#pragma GCC unroll 81
        for (int k = 0; k < tap_count; ++k) sum += taps[k] * line[x + radius - k];
        out[y * side + x] = sum;
      }
    }
  }
}

const bench::Peer<Filtering> peer("OpenMP SIMD loop", bench::Runs::on_cpu,
                                  [](auto& problem, auto& /*queue*/) {
                                    return bench::on_host(problem,
                                                          [&problem](float* out) { convolve(problem, out); });
                                  });

}  // namespace
