#include "matrices.hpp"

#include <clkit/algo/invert/invert.hpp>

namespace {

// Every element is random. One in each row, on a random permutation, is larger, so that every step
// has to pivot and no matrix of a large batch is singular by chance.
template <class T>
Matrices<T> random_matrices(clkit::Random& random, size_t n, size_t count) {
  Matrices<T> matrices{n, count, random.uniform<T>(count * n * n)};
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

template <class T>
void compare(bench::Bench& bench, const std::string& name, size_t n, size_t count) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const Matrices<T> matrices = random_matrices<T>(bench.random(), n, count);
  const clkit::Buffer<T> a = queue.upload(matrices.a), inverses = bench::output<T>(queue, a.size());
  const clkit::Buffer<uint32_t> status(queue.device(), count);
  bench.compare(name,
                clkit::Work().bytes(2.0 * a.bytes()).flops(sizeof(T) == 4 ? 2.0 * count * n * n * n : 0),
                matrices,
                {[&] { clkit::invert(queue, n, a, inverses, status); }, bench::wait_for(queue),
                 [&] { return matrices.verify(bench::take_result(queue, inverses)); }});
}

template <class T>
void compare_drawn(bench::Bench& bench, bench::Draw& draw) {
  const auto [count, n] = draw.squares(bench.elements<double>(draw) / 4);
  compare<T>(bench, bench::shape_name<T>("invert", {count, n, n}), n, count);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare<float>(bench, "invert-batched", 32, bench.size({10, 8192, 131072}));
  compare<float>(bench, "invert", bench.size({100, 2048, 4096}), 1);
  bench.sweep("invert", [&](bench::Draw& draw) {
    (bench.draws_double(draw) ? compare_drawn<double> : compare_drawn<float>)(bench, draw);
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
