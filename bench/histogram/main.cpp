#include "byte_counts.hpp"

#include <clkit/algo/histogram/histogram.hpp>

namespace {

void compare(bench::Bench& bench, const std::string& name, bool all_equal) {
  if (!bench.wants(name)) return;
  const clkit::Queue& queue = bench.queue();
  const size_t n = bench.size({10'007, 1 << 26, 1 << 30});
  const ByteCounts problem(queue,
                           all_equal ? std::vector<uint8_t>(n, 77) : bench.random().uniform<uint8_t>(n));
  const clkit::Buffer<uint32_t> counts = bench::output<uint32_t>(queue, ByteCounts::bins);
  bench.compare(name, clkit::Work().bytes(n), problem,
                {[&] { clkit::histogram(queue, problem.device_bytes, counts); }, bench::wait_for(queue),
                 [&] { return problem.verify(bench::take_result(queue, counts)); }});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  compare(bench, "histogram", false);
  compare(bench, "histogram-equal", true);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
