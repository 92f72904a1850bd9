#include "matrices.hpp"

#include <clkit/algo/invert/invert.hpp>

#include <cfloat>
#include <cmath>

clkit::Verdict Matrices::verify(const std::vector<float>& inverses) const {
  const std::vector<double> probe = clkit::Random(2).uniform<double>(n);
  clkit::Comparison comparison;
  for (size_t matrix = 0; matrix < count; matrix += 1 + (count - 1 - matrix) / 200) {
    const float *inverse = &inverses[matrix * n * n], *original = &a[matrix * n * n];
    std::vector<double> x(n), back(n);
    for (size_t row = 0; row < n; ++row) {
      for (size_t i = 0; i < n; ++i) x[row] += inverse[row * n + i] * probe[i];
    }
    for (size_t row = 0; row < n; ++row) {
      for (size_t i = 0; i < n; ++i) back[row] += original[row * n + i] * x[i];
      comparison.add(matrix * n + row, back[row], probe[row], 16 * std::sqrt(n) * FLT_EPSILON);
    }
  }
  return comparison;
}

namespace {

// Every element is random. One in each row, on a random permutation, is larger, so that every step
// has to pivot and no matrix of a large batch is singular by chance.
Matrices random_matrices(clkit::Random& random, size_t n, size_t count) {
  Matrices matrices{n, count, random.uniform<float>(count * n * n)};
  std::vector<size_t> order(n);
  for (size_t matrix = 0; matrix < count; ++matrix) {
    for (size_t i = 0; i < n; ++i) {
      order[i] = i;
      std::swap(order[i], order[random.below(i + 1)]);
    }
    for (size_t i = 0; i < n; ++i) matrices.a[(matrix * n + i) * n + order[i]] += 3 * std::sqrt(n);
  }
  return matrices;
}

void compare(bench::Bench& bench, const std::string& name, size_t n, size_t count) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const Matrices matrices = random_matrices(bench.random(), n, count);
  const clkit::Buffer<float> a = queue.upload(matrices.a), inverses = bench::output<float>(queue, a.size());
  const clkit::Buffer<uint32_t> status(queue.device(), count);
  bench.compare(name, clkit::Work().bytes(2.0 * a.bytes()).flops(2.0 * count * n * n * n), matrices,
                {[&] { clkit::invert(queue, n, a, inverses, status); }, bench::wait_for(queue),
                 [&] { return matrices.verify(bench::take_result(queue, inverses)); }});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare(bench, "invert-batched", 32, bench.size({10, 8192, 131072}));
  compare(bench, "invert", bench.size({100, 2048, 4096}), 1);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
