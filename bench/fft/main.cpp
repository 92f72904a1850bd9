#include "transform.hpp"

#include <clkit/algo/fft/fft.hpp>

#include <cfloat>

namespace {

using Exact = std::complex<double>;

Exact root(size_t step, size_t steps) { return std::polar(1.0, -2 * M_PI * (step % steps) / steps); }

/// One row of an array's transform down its columns.
std::vector<Exact> column_sums(const float* array, size_t rows, size_t columns, size_t row) {
  std::vector<Exact> sums(columns);
  for (size_t j = 0; j < rows; ++j) {
    const Exact factor = root(j * row, rows);
    for (Exact& sum : sums) {
      sum += factor * Exact(array[0], array[1]);
      array += 2;
    }
  }
  return sums;
}

}  // namespace

Transform::Transform(bench::Bench& bench, size_t array_count, size_t row_count, size_t column_count)
    : batch(array_count),
      rows(row_count),
      columns(column_count),
      in(bench.random().uniform<float>(2 * batch * rows * columns)),
      device_in(bench.queue().upload(in)),
      device_out(bench::output<clkit::float2>(bench.queue(), device_in.size())) {
  for (const size_t line : bench::some_places(batch * rows, 3)) {
    const auto sums = column_sums(&in[2 * (line - line % rows) * columns], rows, columns, line % rows);
    for (const size_t k : bench::some_places(columns, 1 + 20000 / (columns + 1000))) {
      Exact sum = 0;
      for (size_t j = 0; j < columns; ++j) sum += sums[j] * root(j * k, columns);
      expected.emplace_back(line * columns + k, sum);
    }
  }
}

clkit::Verdict Transform::verify(const bench::ReadPart& read) const {
  const double points = 1.0 * rows * columns,
               allowed = FLT_EPSILON * (4 + std::log2(points)) * std::sqrt(points);
  clkit::Comparison comparison;
  for (const auto& [at, value] : expected) {
    const clkit::float2 got = bench::read_part<clkit::float2>(read, at, 1)[0];
    comparison.add(at, got.x, value.real(), allowed);
    comparison.add(at, got.y, value.imag(), allowed);
  }
  return comparison;
}

namespace {

void compare(bench::Bench& bench, const std::string& name, size_t batch, size_t rows, size_t columns) {
  if (!bench.wants(name)) return;
  const Transform problem(bench, batch, rows, columns);
  const auto run = [&] { clkit::fft(bench.queue(), {rows, columns}, problem.device_in, problem.device_out); };
  bench.compare(name, clkit::Work().bytes(2.0 * problem.device_in.bytes()), problem,
                bench::on_queue(bench.queue(), problem, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({64, 2048, 4096}), batch = bench.size({8, 4096, 65536});
  compare(bench, "fft-1024", batch, 1, 1024);
  compare(bench, "fft-2d", 1, side, side);
  compare(bench, "fft-1000", batch / 4, 1, 1000);
  compare(bench, "fft-prime", batch / 4, 1, 1009);
  compare(bench, "fft-long", bench.size({1, 4, 16}), 1, bench.size({1 << 15, 1 << 18, 1 << 20}));
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
