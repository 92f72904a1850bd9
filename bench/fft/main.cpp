#include "transform.hpp"

#include <clkit/algo/fft/fft.hpp>

#include <cfloat>

namespace {

using Exact = std::complex<double>;

Exact root(size_t step, size_t steps) { return std::polar(1.0, -2 * M_PI * (step % steps) / steps); }

/// One row of an array's transform down its columns.
std::vector<Exact> column_sums(const float* array, size_t rows, size_t columns, size_t row, bool is_real) {
  std::vector<Exact> sums(columns);
  for (size_t j = 0; j < rows; ++j) {
    const Exact factor = root(j * row, rows);
    for (Exact& sum : sums) {
      sum += factor * Exact(array[0], is_real ? 0 : array[1]);
      array += is_real ? 1 : 2;
    }
  }
  return sums;
}

}  // namespace

Transform::Transform(bench::Bench& bench, size_t array_count, size_t row_count, size_t column_count,
                     bool real)
    : batch(array_count),
      rows(row_count),
      columns(column_count),
      is_real(real),
      in(bench.random().uniform<float>((real ? 1 : 2) * batch * rows * columns)),
      device_in(bench.queue().upload(in)),
      device_out(bench::output<clkit::float2>(bench.queue(), batch * rows * results_in_row)) {
  for (const size_t line : bench::some_places(batch * rows, 3)) {
    const auto sums = column_sums(&in[line / rows * (in.size() / batch)], rows, columns, line % rows, real);
    for (const size_t k : bench::some_places(results_in_row, 1 + 20000 / (columns + 1000))) {
      Exact sum = 0;
      for (size_t j = 0; j < columns; ++j) sum += sums[j] * root(j * k, columns);
      expected.emplace_back(line * results_in_row + k, sum);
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

void compare(bench::Bench& bench, const std::string& name, size_t batch, size_t rows, size_t columns,
             bool is_real = false) {
  if (!bench.wants(name)) return;
  const Transform problem(bench, batch, rows, columns, is_real);
  const auto run = [&] {
    if (is_real)
      return clkit::rfft(bench.queue(), clkit::view(problem.device_in, {rows, columns}), clkit::Axes{0, 1},
                         problem.device_out);
    return clkit::fft(bench.queue(), {rows, columns}, problem.device_in.as<clkit::float2>(),
                      problem.device_out);
  };
  bench.compare(name, clkit::Work().bytes(1.0 * problem.device_in.bytes() + problem.device_out.bytes()),
                problem, bench::on_queue(bench.queue(), problem, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({64, 2048, 4096}), batch = bench.size({8, 4096, 65536});
  compare(bench, "fft-1024", batch, 1, 1024);
  compare(bench, "fft-2d", 1, side, side);
  compare(bench, "rfft-2d", 1, side, side, true);
  compare(bench, "fft-1000", batch / 4, 1, 1000);
  compare(bench, "fft-prime", batch / 4, 1, 1009);
  compare(bench, "fft-long", bench.size({1, 4, 16}), 1, bench.size({1 << 15, 1 << 18, 1 << 20}));
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
