#include "trial.hpp"

#include <cmath>

namespace {

Workload inversion(const clkit::Queue& queue, size_t n, size_t count) {
  // The large elements are off the diagonal, so that every step has to pivot.
  std::vector<float> matrices = clkit::Random(1).uniform<float>(count * n * n);
  for (size_t row = 0; row < count * n; ++row) matrices[row * n + (row + n / 2) % n] += 3 * std::sqrt(n);
  const clkit::Buffer<float> a = queue.upload(matrices), inverses(queue.device(), a.size());
  const clkit::Buffer<uint32_t> status(queue.device(), count);

  const auto run = [=] { clkit::invert(queue, n, a, inverses, status); };
  const auto check = [=] {
    poison(queue, inverses);
    run();
    // a times the sums of the inverse's rows must be all ones.
    const std::vector<float> got = queue.download(inverses);
    std::vector<double> sums(count * n), ones(count * n);
    for (size_t i = 0; i < got.size(); ++i) sums[i / n] += got[i];
    for (size_t i = 0; i < got.size(); ++i) ones[i / n] += matrices[i] * sums[i / (n * n) * n + i % n];
    return clkit::compare(ones, std::vector<double>(ones.size(), 1), {1e-4});
  };
  return {run, check, clkit::Work().flops(2.0 * count * n * n * n)};
}

Workload one_large(const clkit::Queue& queue) { return inversion(queue, suited(queue, 1001, 3001), 1); }

const Trial small("invert", "invert-small",
                  {{"invert_small_lanes.cl",
                    {"COLUMNS=1 | COLUMNS=2 | COLUMNS=4", "GROUP=64 | GROUP=128 | GROUP=256"}},
                   {"invert_small_private.cl", {"RUN=1 | RUN=16 | RUN=64"}}},
                  [](auto& queue) { return inversion(queue, 32, suited(queue, 2001, 30001)); });
const Trial in_memory("invert", "invert",
                      {{"invert_portable.cl",
                        {"PANEL=4 | PANEL=8 | PANEL=16", "BAND=32 | BAND=48 | BAND=64 | BAND=128"}}},
                      one_large);
const Trial in_registers("invert", "invert-registers",
                         {{"invert_nvidia.cl", {"BAND=128 | BAND=256 | BAND=512 | BAND=1024"}}}, one_large);

}  // namespace
