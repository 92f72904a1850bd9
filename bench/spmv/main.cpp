#include "sparse.hpp"

#include <clkit/algo/spmv/spmv.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

SparseProduct::SparseProduct(bench::Bench& bench, Pattern pattern)
    : Pattern(std::move(pattern)),
      values(bench.random().uniform<float>(columns.size())),
      x(bench.random().uniform<float>(rows())),
      device_out(bench::output<float>(bench.queue(), rows())) {
  const auto length = [&](size_t row) { return row_starts[row + 1] - row_starts[row]; };
  for (size_t row = 0; row < rows(); ++row)
    longest_row = length(row) > length(longest_row) ? row : longest_row;
}

clkit::Verdict SparseProduct::verify(const bench::ReadPart& read) const {
  constexpr size_t run = 512;
  std::vector<size_t> places = bench::some_places(rows(), 20);
  places.push_back(longest_row);
  clkit::Comparison comparison;
  for (const size_t place : places) {
    const size_t first = place / run * run;
    const std::vector<float> got = bench::read_part<float>(read, first, std::min(run, rows() - first));
    for (size_t row = first; row < first + got.size(); ++row) {
      double sum = 0, magnitude = 0;
      for (size_t i = row_starts[row]; i < row_starts[row + 1]; ++i) {
        sum += 1.0 * values[i] * x[columns[i]];
        magnitude += std::fabs(values[i] * x[columns[i]]);
      }
      comparison.add(row, got[row - first], sum, 4 * FLT_EPSILON * magnitude);
    }
  }
  return comparison;
}

namespace {

/// The seven-point stencil on a cube.
Pattern laplacian(size_t side) {
  const size_t rows = side * side * side;
  Pattern pattern;
  pattern.columns.reserve(7 * rows);
  for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t steps[] = {1, uint32_t(side), uint32_t(side * side)};
    const uint32_t place[] = {row % steps[1], row % steps[2] / steps[1], row / steps[2]};
    for (const int axis : {2, 1, 0}) {
      if (place[axis] > 0) pattern.columns.push_back(row - steps[axis]);
    }
    pattern.columns.push_back(row);
    for (const int axis : {0, 1, 2}) {
      if (place[axis] < side - 1) pattern.columns.push_back(row + steps[axis]);
    }
    pattern.row_starts.push_back(pattern.columns.size());
  }
  return pattern;
}

/// A row's columns are random, and in order.
Pattern scattered(clkit::Random& random, size_t rows, const std::function<double()>& row_length) {
  Pattern pattern;
  for (size_t row = 0; row < rows; ++row) {
    const size_t length = std::min(row_length(), std::ceil(0.25 * rows));
    const double step = 1.0 * rows / length;
    for (size_t i = 0; i < length; ++i) pattern.columns.push_back(i * step + random.real(0, step - 1));
    pattern.row_starts.push_back(pattern.columns.size());
  }
  return pattern;
}

/// As in the web's graph, the share of rows with k entries falls as k^-2.2: most have under 6, and a few
/// have a large part of all the columns.
Pattern power_law(clkit::Random& random, size_t rows) {
  return scattered(random, rows, [&] { return 3 * std::pow(1 - random.real(), -1 / 1.2); });
}

void compare(bench::Bench& bench, const std::string& name, const std::function<Pattern()>& pattern) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const SparseProduct product(bench, pattern());
  const size_t rows = product.rows();
  const clkit::CsrMatrix a(queue, rows, rows, queue.upload(product.row_starts), queue.upload(product.columns),
                           queue.upload(product.values));
  const clkit::Buffer<float> x = queue.upload(product.x);
  // A value and a column for each entry; a start, an x and a y for each row.
  bench.compare(name, clkit::Work().bytes(8.0 * product.values.size() + 12.0 * rows), product,
                bench::on_queue(queue, product, [&] { clkit::spmv(queue, a, x, product.device_out); }));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  clkit::Random& random = bench.random();
  compare(bench, "spmv/laplacian", [&] { return laplacian(bench.size({11, 100, 256})); });
  compare(bench, "spmv/power-law", [&] { return power_law(random, bench.size({1001, 1 << 18, 1 << 22})); });
  bench.summarise("spmv", bench::Summary::worst);
  bench.sweep("spmv", [&](bench::Draw& draw) {
    const double entries = bench.elements<clkit::float2>(draw);
    const size_t kind = draw.choice(3), length = kind == 0   ? 7
                                                 : kind == 1 ? 16
                                                             : draw.side(2, std::sqrt(entries) / 2);
    const size_t side = std::cbrt(entries / length),
                 rows = kind == 0 ? side * side * side : draw.side_near(entries / length);
    const char* const kinds[] = {" laplacian", " power-law", " scattered"};
    compare(bench, bench::shape_name<float>("spmv", {rows, length}, kinds[kind]), [&] {
      return kind == 0   ? laplacian(side)
             : kind == 1 ? power_law(random, rows)
                         : scattered(random, rows, [&] { return length; });
    });
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
