#include "filtering.hpp"

#include <clkit/algo/convolve/convolve.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

Filtering::Filtering(bench::Bench& bench, const clkit::Shape& sides, int reach)
    : rows(sides[0]),
      columns(sides[1]),
      radius(reach),
      tap_count(2 * radius + 1),
      in(bench.random().uniform<float>(rows * columns)),
      taps(bench.random().uniform<float>(tap_count)),
      device_out(bench::output<float>(bench.queue(), in.size())) {}

clkit::Verdict Filtering::verify(const bench::ReadPart& read) const {
  const auto source = [&](int place, int tap, int side) {
    return std::clamp(place + radius - tap, 0, side - 1);
  };
  clkit::Comparison comparison;
  for (const int y : bench::some_places(rows, 30)) {
    const std::vector<float> got = bench::read_part<float>(read, y * columns, columns);
    for (const int x : bench::some_places(columns, 60'000 / (tap_count * tap_count + 100))) {
      double sum = 0, magnitude = 0;
      for (int i = 0; i < tap_count * tap_count; ++i) {
        const int down = i / tap_count, along = i % tap_count;
        const double term =
            1.0 * taps[down] * taps[along] * in[source(y, down, rows) * columns + source(x, along, columns)];
        sum += term;
        magnitude += std::fabs(term);
      }
      comparison.add(y * columns + x, got[x], sum, 4 * FLT_EPSILON * magnitude);
    }
  }
  return comparison;
}

namespace {

void compare(bench::Bench& bench, const std::string& name, const clkit::Shape& sides, int radius) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const Filtering problem(bench, sides, radius);
  const clkit::Buffer<float> in = queue.upload(problem.in), taps = queue.upload(problem.taps);
  const auto run = [&] {
    clkit::convolve_separable(queue, problem.rows, problem.columns, in, problem.device_out, taps, taps);
  };
  bench.compare(name, clkit::Work().bytes(2.0 * in.bytes()).flops(4.0 * problem.tap_count * in.size()),
                problem, bench::on_queue(queue, problem, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({101, 2048, 8192});
  compare(bench, "convolve", {side, side}, 8);
  bench.sweep("convolve", [&](bench::Draw& draw) {
    const clkit::Shape sides = draw.sides(2, bench.elements<float>(draw) / 2);
    const int radius = Filtering::radii[draw.choice(std::size(Filtering::radii))];
    compare(bench, bench::shape_name<float>("convolve", sides, clkit::concat(" radius=", radius)), sides,
            radius);
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
