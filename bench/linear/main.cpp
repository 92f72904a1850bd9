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

struct Family {
  const char* name;
  Kind kind;
  double operations;  // in units of m * n^2. For eigh and svd it depends on the method, so they show no rate
};

constexpr Family lu{"lu", Kind::lu, 2.0 / 3}, cholesky{"cholesky", Kind::cholesky, 1.0 / 3},
    qr{"qr", Kind::qr, 4.0 / 3}, least_squares{"least-squares", Kind::least_squares, 2},
    eigh{"eigh", Kind::eigh, 0}, svd{"svd", Kind::svd, 0};

template <class T>
void compare(bench::Bench& bench, const std::string& name, const Family& family, size_t count, size_t m,
             size_t n) {
  if (!bench.wants(name)) return;
  const Problem<T> problem = random_problem<T>(bench.random(), family.kind, m, n, count);
  const Ours<T> ours(bench.queue(), problem);
  const double operations = family.operations * count * m * n * n;
  bench.compare(name, sizeof(T) == 8 ? clkit::Work().flops64(operations) : clkit::Work().flops(operations),
                problem,
                {[&] { ours.run(nullptr); }, bench::wait_for(bench.queue()), [&] { return ours.check(); }});
}

template <class T>
void compare_all(bench::Bench& bench, const char* suffix) {
  for (const Family& family : {lu, cholesky, qr, eigh, svd}) {
    const bool iterates = family.operations == 0;
    const size_t n = iterates ? bench.size({70, 2048, 1024}) : bench.size({100, 2048, 8192});
    compare<T>(bench, clkit::concat(family.name, "-", n, suffix), family, 1, n, n);
    compare<T>(bench, clkit::concat(family.name, "-batched", suffix), family,
               bench.size({16, 8192, 65536}) / (iterates ? 8 : 1), 32, 32);
  }
  if (!bench.quick()) compare<T>(bench, clkit::concat("lu-1024", suffix), lu, 1, 1024, 1024);
  compare<T>(bench, clkit::concat(least_squares.name, suffix), least_squares, 1,
             bench.size({3000, 250'000, 1'000'000}), 64);
}

template <class T>
void compare_drawn(bench::Bench& bench, bench::Draw& draw, const Family& family) {
  const double elements = bench.elements<double>(draw) / (family.operations == 0 ? 32 : 4);
  auto [count, n] = draw.squares(elements);
  size_t m = n;
  if (family.kind == Kind::least_squares) {
    count = 1;
    n = draw.side(1, std::sqrt(elements) / 2);
    m = std::max(n + 1, draw.side_near(elements / n));
  }
  compare<T>(bench, bench::shape_name<T>(family.name, {count, m, n}), family, count, m, n);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare_all<float>(bench, "");
  if (bench.device().info().has_fp64) compare_all<double>(bench, "-double");
  for (const Family& family : {lu, cholesky, qr, least_squares, eigh, svd}) {
    bench.sweep(family.name, [&](bench::Draw& draw) {
      (bench.draws_double(draw) ? compare_drawn<double> : compare_drawn<float>)(bench, draw, family);
    });
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
