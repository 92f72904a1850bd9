#include "problem.hpp"

#include <clkit/algo/linear/linear.hpp>
#include <clkit/array/map.hpp>

#include <cmath>

namespace {

template <class T>
Problem<T> random_problem(clkit::Random& random, Kind kind, size_t m, size_t n, size_t count) {
  Problem<T> problem{kind, m, n, count, random.uniform<T>(count * m * n), random.uniform<T>(m > n ? m : 0)};
  if (kind != Kind::cholesky && kind != Kind::eigh) return problem;
  for (size_t column = 0; column < count * n; ++column) {
    const size_t j = column % n, start = (column - j) * n;
    for (size_t i = 0; i < j; ++i) problem.a[column * n + i] = problem.a[start + i * n + j];
    if (kind == Kind::cholesky) problem.a[column * n + j] += 3 * std::sqrt(n);
  }
  return problem;
}

/// The library's side. Its times include the copy of the input, and the verdict on each matrix.
template <class T>
class Ours {
 public:
  Ours(const clkit::Queue& queue, const Problem<T>& problem)
      : queue_(queue),
        problem_(problem),
        a_(array({problem.count, problem.m, problem.n})),
        b_(queue.upload(problem.b)),
        matrix_(array({problem.count, problem.n, problem.n})),
        vt_(array(matrix_.shape())),
        values_(array({problem.count, problem.n})),
        status_(queue.device(), problem.count) {
    clkit::copy(queue,
                clkit::view(queue.upload(problem.a), {problem.count, problem.n, problem.m}).transposed(), a_);
  }

  /// With `results`, it also fetches them.
  void run(Results<T>* results) const {
    clkit::Workspace workspace(queue_);
    const clkit::View<T> by_columns = matrix_.transposed();
    const Kind kind = problem_.kind;
    if (kind == Kind::lu) {
      const clkit::Lu<T> lu(queue_, a_, status_, &workspace);
      if (!results) return;
      clkit::copy(queue_, lu.factors(), by_columns);
      for (const uint32_t pivot : queue_.download(lu.pivots().buffer)) results->pivots.push_back(pivot + 1);
    } else if (kind == Kind::cholesky) {
      const clkit::Cholesky<T> cholesky(queue_, a_, status_, &workspace);
      if (results) cholesky.l(queue_, by_columns);
    } else if (kind == Kind::qr) {
      const clkit::Qr<T> qr(queue_, a_, status_, &workspace);
      if (results) qr.r(queue_, by_columns);
    } else if (kind == Kind::least_squares) {
      clkit::least_squares(queue_, a_, b_, matrix_.buffer.slice(0, problem_.n), status_);
    } else if (kind == Kind::eigh) {
      clkit::eigh(queue_, a_, values_, by_columns);
    } else {
      clkit::svd(queue_, a_, by_columns, values_, vt_.transposed());
    }
  }

  clkit::Verdict check() const {
    Results<T> results;
    run(&results);
    results.matrix = bench::take_result(queue_, matrix_.buffer);
    results.values = bench::take_result(queue_, values_.buffer);
    if (problem_.kind == Kind::svd) results.vt = bench::take_result(queue_, vt_.buffer);
    return problem_.verify(results);
  }

 private:
  clkit::View<T> array(const clkit::Shape& shape) const {
    return {bench::output<T>(queue_, clkit::element_count(shape)), shape};
  }

  const clkit::Queue& queue_;
  const Problem<T>& problem_;
  clkit::View<T> a_, b_, matrix_, vt_, values_;
  clkit::Buffer<uint32_t> status_;
};

template <class T>
void compare_all(bench::Bench& bench, const char* suffix) {
  // `operations` is in units of m * n^2. For eigh and svd it depends on the method, so they show no rate.
  const auto compare = [&](const std::string& name, Kind kind, double operations, size_t m, size_t n,
                           size_t count) {
    if (!bench.wants(name + suffix)) return;
    const Problem<T> problem = random_problem<T>(bench.random(), kind, m, n, count);
    const Ours<T> ours(bench.queue(), problem);
    operations *= 1.0 * count * m * n * n;
    bench.compare(
        name + suffix, sizeof(T) == 8 ? clkit::Work().flops64(operations) : clkit::Work().flops(operations),
        problem, {[&] { ours.run(nullptr); }, bench::wait_for(bench.queue()), [&] { return ours.check(); }});
  };
  const auto one_and_many = [&](const std::string& name, Kind kind, double operations, size_t n,
                                size_t count) {
    compare(clkit::concat(name, "-", n), kind, operations, n, n, 1);
    compare(name + "-batched", kind, operations, 32, 32, count);
  };

  const size_t large = bench.size({100, 2048, 8192}), many = bench.size({10, 8192, 65536});
  one_and_many("lu", Kind::lu, 2.0 / 3, large, many);
  if (!bench.quick()) compare("lu-1024", Kind::lu, 2.0 / 3, 1024, 1024, 1);
  one_and_many("cholesky", Kind::cholesky, 1.0 / 3, large, many);
  one_and_many("qr", Kind::qr, 4.0 / 3, large, many);
  compare("least-squares", Kind::least_squares, 2, bench.size({3000, 250'000, 1'000'000}), 64, 1);
  one_and_many("eigh", Kind::eigh, 0, bench.size({70, 2048, 1024}), many / 8);
  one_and_many("svd", Kind::svd, 0, bench.size({70, 2048, 1024}), many / 8);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare_all<float>(bench, "");
  if (bench.device().info().has_fp64) compare_all<double>(bench, "-double");
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
