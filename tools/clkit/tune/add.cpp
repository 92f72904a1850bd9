#include "trial.hpp"

namespace {

// One table serves both kernels, so a run is a plain sum and a transposed one.
Workload sums(const clkit::Queue& queue) {
  const size_t side = suited(queue, 2048, 8192);
  const std::vector<float> values = clkit::Random(1).uniform<float>(side * side);
  const clkit::Buffer<float> a = queue.upload(values), c(queue.device(), a.size()),
                             d(queue.device(), a.size());
  const auto run = [=](size_t n) {
    const clkit::View<float> square = clkit::view(a, {n, n});
    clkit::add(queue, square, square.permuted({1, 0}), clkit::view(c, {n, n}));
    clkit::add(queue, square, clkit::view(c, {n, n}), clkit::view(d, {n, n}));
  };
  const auto check = [=] {
    clkit::Comparison comparison;
    for (size_t n : {1, 516, 515}) {
      poison(queue, c);
      poison(queue, d);
      run(n);
      const std::vector<float> got = queue.download(d.slice(0, n * n));
      for (size_t i = 0; i < n * n; ++i)
        comparison.add(i, got[i], values[i] + (values[i] + values[i % n * n + i / n]));
    }
    return comparison;
  };
  return {[=] { run(side); }, check, clkit::Work().bytes(6.0 * a.bytes())};
}

const Trial trial("add", "add",
                  {{"map_cpu.cl", {"RUN=16384 | RUN=65536 | RUN=262144", "TILE=32 | TILE=64"}},
                   {"map_gpu.cl",
                    {"GROUP=64 | GROUP=128 | GROUP=256", "RUN=1 | RUN=2 | RUN=4",
                     "STAGED=1 TILE=32 | STAGED=1 TILE=64 | STAGED=0 TILE=4"}}},
                  sums);

}  // namespace
