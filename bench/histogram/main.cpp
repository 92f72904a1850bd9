#include "counting.hpp"

#include <clkit/algo/histogram/histogram.hpp>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, std::vector<T> values, int bins = 256) {
  const clkit::Queue& queue = bench.queue();
  const Counting<T> problem(queue, std::move(values), bins);
  const clkit::Buffer<uint32_t> counts = bench::output<uint32_t>(queue, bins);
  const auto run = [&] {
    if constexpr (std::is_same_v<T, float>) {
      clkit::histogram(queue, problem.device_values, counts, 0, bins);
    } else {
      clkit::histogram(queue, problem.device_values, counts);
    }
  };
  bench.compare(
      name, clkit::Work().bytes(problem.device_values.bytes()), problem,
      {run, bench::wait_for(queue), [&] { return problem.verify(bench::take_result(queue, counts)); }});
}

void compare_drawn(bench::Bench& bench, bench::Draw& draw) {
  if (draw.choice(3) == 0) {
    const size_t n = draw.side_near(bench.elements<uint8_t>(draw));
    const std::string name = bench::shape_name<uint8_t>("histogram", {n});
    if (bench.wants(name)) compare(bench, name, bench.random().uniform<uint8_t>(n));
    return;
  }
  const size_t n = draw.side_near(bench.elements<float>(draw)), bins = draw.side(4, 100'000);
  const std::string name = bench::shape_name<float>("histogram", {n}, clkit::concat(" bins=", bins));
  if (!bench.wants(name)) return;
  std::vector<float> values(n);
  // Away from the edges, which libraries round in their own ways.
  for (float& value : values) value = bench.random().below(bins) + bench.random().real(0.25, 0.75);
  compare(bench, name, std::move(values), bins);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t n = bench.size({10'007, 1 << 26, 1 << 30});
  if (bench.wants("histogram")) compare(bench, "histogram", bench.random().uniform<uint8_t>(n));
  if (bench.wants("histogram-equal")) compare(bench, "histogram-equal", std::vector<uint8_t>(n, 77));
  bench.sweep("histogram", [&](bench::Draw& draw) { compare_drawn(bench, draw); });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
