#include "filtering.hpp"

#include <clkit/algo/convolve/convolve.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

Filtering::Filtering(bench::Bench& bench, int length)
    : side(length),
      in(bench.random().uniform<float>(side * side)),
      taps(bench.random().uniform<float>(tap_count)),
      device_out(bench::output<float>(bench.queue(), in.size())) {}

clkit::Verdict Filtering::verify(const bench::ReadPart& read) const {
  const auto source = [&](int place, int tap) { return std::clamp(place + radius - tap, 0, side - 1); };
  clkit::Comparison comparison;
  for (const int y : bench::some_places(side, 30)) {
    const std::vector<float> got = bench::read_part<float>(read, y * side, side);
    for (const int x : bench::some_places(side, 200)) {
      double sum = 0, magnitude = 0;
      for (int i = 0; i < tap_count * tap_count; ++i) {
        const int down = i / tap_count, along = i % tap_count;
        const double term = 1.0 * taps[down] * taps[along] * in[source(y, down) * side + source(x, along)];
        sum += term;
        magnitude += std::fabs(term);
      }
      comparison.add(y * side + x, got[x], sum, 4 * FLT_EPSILON * magnitude);
    }
  }
  return comparison;
}

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (!bench.wants("convolve")) return bench.finish();
  const clkit::Queue& queue = bench.queue();
  const Filtering problem(bench, bench.size({101, 2048, 8192}));
  const clkit::Buffer<float> in = queue.upload(problem.in), taps = queue.upload(problem.taps);
  const auto run = [&] {
    clkit::convolve_separable(queue, problem.side, problem.side, in, problem.device_out, taps, taps);
  };
  bench.compare("convolve",
                clkit::Work().bytes(2.0 * in.bytes()).flops(4.0 * Filtering::tap_count * in.size()), problem,
                bench::on_queue(queue, problem, run));
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
